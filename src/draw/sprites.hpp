#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <vector>

#include "draw/palettes.hpp"
#include "draw/renderer.hpp"

namespace sandreel {

/// A disc that is stretched into a streak behind it. Lengths are in pixels, y is down.
struct Sprite {
  glm::vec2 head;
  glm::vec2 heading;  ///< A unit vector, or 0.
  float length;
  float radius;
  glm::vec3 colour;
  float flare = 0;  ///< How much the radius grows for each pixel behind the head. It is not negative.

  [[nodiscard]] float widest() const { return radius + flare * length; }
};

/// The light at p, in a unit disc, is level + slope.p - falloff p.p. It stays between 0 and 1.
struct Light {
  float level = 1;
  glm::vec2 slope{};
  float falloff = 0;
};

/// A scene as sprites, which both renderers draw. In each channel the brightest of the background and the
/// sprites wins, so their order does not matter and cannot flicker.
struct SpriteBatch {
  Size size;
  glm::vec3 background{};
  Light light;
  std::vector<Sprite> sprites;
  bool negative = false;  ///< Every pixel is inverted at the end, so that the darkest wins instead.

  bool over_picture = false;  ///< It has no background, and is drawn over what is there.
};

/// Sets all but the sprites, of which it leaves none.
void begin_flat_batch(const Scene& scene, SpriteBatch& batch);

/// Replaces the batch's contents, and keeps its memory.
void build_sprites(const Scene& scene, SpriteBatch& batch);

/// The same with only the overlays, to go over a lit picture.
void build_overlays(const Scene& scene, SpriteBatch& batch);

/// Part of `build_sprites`: adds the views' strokes, and the flock's overlay of each cell's count and
/// direction.
void add_overlays(const Snapshot& snapshot, const Framing& framing, SpriteBatch& batch);

}  // namespace sandreel
