#pragma once

#include <optional>

#include "draw/framing.hpp"
#include "snapshot/stage.hpp"
#include "snapshot/views.hpp"

namespace sandreel {

/// Where the pictures lie in the window. Lengths are in pixels from its upper left corner.
struct Layout {
  struct Place {
    glm::ivec2 corner{};
    Size size;
  };

  float aspect = 1;
  float density = 1;  ///< Pixels to a point.

  FrameShape shape{};  ///< Of the room that the picture has.
  Framing framing{.size = {1, 1}};
  float zoom = 1;       ///< That the framing was made for.
  glm::ivec2 corner{};  ///< Of the part of the box that is seen.
  std::optional<Place> reference{};

  /// From the window's points to the framing's pixels.
  [[nodiscard]] glm::vec2 locate(glm::vec2 point) const { return point * density - glm::vec2(corner); }
};

/// Makes the picture as large as `room` allows, which is in pixels. If the `film` has a shape of its own, so
/// has the picture.
Layout lay_out(float aspect, bool poured, Size room, float density, const Look& look, FrameShape film,
               const Views& views);

}  // namespace sandreel
