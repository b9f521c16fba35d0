#pragma once

#include <glm/vec2.hpp>

#include "params/params.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// Which part of the box is looked at.
struct Camera {
  float zoom = 1;          ///< 1 fits the whole box.
  glm::vec2 centre{0.5F};  ///< In fractions of the box's sides, from its upper left.

  bool operator==(const Camera&) const = default;
};

/// Where the box lies in a picture. Lengths are in pixels, y is down.
struct Framing {
  Size size;           ///< Of the part of the box that is seen.
  glm::vec2 origin{};  ///< The box's upper left corner.
  glm::vec2 extent{size.width, size.height};

  /// From heights with y up, in a box of this aspect; and back.
  [[nodiscard]] glm::vec2 to_pixels(glm::vec2 position, float aspect) const {
    return origin + glm::vec2(position.x / aspect, 1 - position.y) * extent;
  }
  [[nodiscard]] glm::vec2 to_box(glm::vec2 pixel, float aspect) const {
    const glm::vec2 fraction = (pixel - origin) / extent;
    return {fraction.x * aspect, 1 - fraction.y};
  }
};

/// The largest size of this aspect that fits in `frame`.
Size fit(float aspect, Size frame);

/// The camera is kept from looking past the box's edges.
Framing frame_box(float aspect, Size frame, Camera camera = {});

/// For sand that is poured, which fills the whole frame: where the box lies, given the framing of that frame.
Framing box_in_frame(float aspect, const Framing& frame);

/// As the look's camera sees the box in a frame, which it fits inside or is cropped to `fill`. Poured sand
/// has all of the frame.
Framing frame_look(float aspect, Size frame, bool poured, bool fill, const Look& look);

/// The pan at which a framing looks, which the edges may have limited.
glm::vec2 pan_of(const Framing& framing, float aspect);

/// How many times the particles a crop needs, for them to be as small beside its shorter side as in the whole
/// picture.
double crop_gain(float aspect, Size frame);

}  // namespace sandreel
