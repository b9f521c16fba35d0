#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <vector>

#include "draw/framing.hpp"
#include "draw/palettes.hpp"
#include "params/params.hpp"
#include "snapshot/snapshot.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// A disc that is drawn out into a streak behind it. Lengths are in pixels, y is down.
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

/// All that a renderer needs. In each channel the brightest of the background and the sprites wins, so their
/// order does not matter and cannot flicker.
struct Scene {
  Size size;
  glm::vec3 background{};
  Light light;
  std::vector<Sprite> sprites;
  bool negative = false;  ///< Every pixel is inverted at the end, so that the darkest wins instead.

  /// As it appears.
  [[nodiscard]] glm::vec3 paper() const { return negative ? 1.F - background : background; }
};

/// Fills `scene` with the particles `progress` of the way through the snapshot's step.
void compose(const Snapshot& snapshot, float progress, const Params& look, const Framing& framing,
             Scene& scene);

}  // namespace sandreel
