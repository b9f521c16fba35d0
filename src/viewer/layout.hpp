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
  Camera camera{};
  FrameShape shape{};  ///< Of the room that the picture has.
  Framing framing{.size = {1, 1}};
  Framing view = framing;  ///< Of what the camera moves over: the box, or for poured sand all the room.
  glm::ivec2 corner{};     ///< Of the part of the box that is seen.
  std::optional<Place> reference{};

  /// From the window's points to the framing's pixels.
  [[nodiscard]] glm::vec2 locate(glm::vec2 point) const { return point * density - glm::vec2(corner); }
};

/// Makes the picture as large as `room` allows, which is in pixels.
Layout lay_out(float aspect, bool poured, Size room, float density, Camera camera, const Views& views);

}  // namespace sandreel
