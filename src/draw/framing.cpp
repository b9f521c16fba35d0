#include "draw/framing.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cassert>

#include "support/numeric.hpp"

namespace sandreel {

Size fit(float aspect, Size frame) {
  assert(aspect > 0);
  const int width = round_to_int(to_float(frame.height) * aspect);
  // A pixel or two of stretch is better than a sliver of border.
  if (std::abs(width - frame.width) <= 2) return frame;
  if (width < frame.width) return {std::max(width, 1), frame.height};
  return {frame.width, std::max(round_to_int(to_float(frame.width) / aspect), 1)};
}

Framing frame_box(float aspect, Size frame, Camera camera) {
  assert(camera.zoom >= 1);
  const Size fitted = fit(aspect, frame);
  const glm::vec2 extent = glm::round(glm::vec2(fitted.width, fitted.height) * camera.zoom);
  const glm::vec2 seen = glm::min(extent, glm::vec2(frame.width, frame.height));
  return {{round_to_int(seen.x), round_to_int(seen.y)},
          glm::clamp(seen / 2.F - camera.centre * extent, seen - extent, glm::vec2(0)),
          extent};
}

Framing box_in_frame(float aspect, const Framing& frame) {
  const Size fitted = fit(aspect, {round_to_int(frame.extent.x), round_to_int(frame.extent.y)});
  const glm::vec2 extent(fitted.width, fitted.height);
  return {frame.size, frame.origin + (frame.extent - extent) / 2.F, extent};
}

Camera filling(float aspect, Size frame) {
  const Size fitted = fit(aspect, frame);
  return {std::max(to_float(frame.width) / to_float(fitted.width),
                   to_float(frame.height) / to_float(fitted.height))};
}

}  // namespace sandreel
