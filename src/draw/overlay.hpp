#pragma once

#include "draw/sprites.hpp"

namespace sandreel {

/// Adds the snapshot's overlay, if it has one, as strokes: each cell's count, and a pointer for its way.
void add_overlay(const Snapshot& snapshot, Scene& scene);

}  // namespace sandreel
