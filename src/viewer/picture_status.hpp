#pragma once
// What the controls are told of the picture.
#include "engine/playhead.hpp"
#include "params/params.hpp"
#include "ui/status.hpp"
#include "viewer/layout.hpp"

namespace sandreel {

/// Where it lies in the window.
void describe_picture(const Layout& layout, Status& status);

/// Its sample, and the figures of these physics.
void describe_physics(const Moment& moment, const Physics& physics, Status& status);

}  // namespace sandreel
