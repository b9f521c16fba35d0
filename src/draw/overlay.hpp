#pragma once

#include "draw/sprites.hpp"

namespace sandreel {

/// Adds the strokes of the snapshot's views, and its flock's overlay: each cell's count, and a pointer for
/// its way.
void add_overlays(const Snapshot& snapshot, const Framing& framing, Scene& scene);

}  // namespace sandreel
