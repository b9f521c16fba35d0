#pragma once

#include <span>

#include "engine/contact_survey.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// Gives each particle the tone of the load that it bears.
void tone_by_pressure(std::span<const Touch> touches, Snapshot& snapshot);

/// Gives each particle the one colour that the picture has where it lies.
void colour_from(const ColourPicture& picture, Snapshot& snapshot);

}  // namespace sandreel
