#pragma once

#include "draw/batch.hpp"
#include "draw/renderer.hpp"

namespace sandreel {

/// Adds the views' strokes, and the flock's overlay of each cell's count and direction, as flat sprites.
void add_overlays(const Scene& scene, Batch& batch);

}  // namespace sandreel
