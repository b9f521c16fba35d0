#pragma once

#include "draw/grade.hpp"
#include "draw/palettes.hpp"
#include "draw/renderer.hpp"

namespace sandreel {

#include "shaders/rules/depth.glsl"

/// Each side of a light map has a multiple of this many cells.
constexpr int kCellBlock = 4;

/// The grid of a scene's light map, over its stage.
Size light_grid(const Snapshot& snapshot);

/// The palette as sprites take it: in linear light, or for a flat look as its batch holds it.
Shades drawn_shades(const Look& look);

/// `own_colours` says that the particles have them, in place of the palette.
Style style_of(const Scene& scene, const Shades& drawn, bool own_colours);

}  // namespace sandreel
