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
  const glm::vec2 extent =
      glm::vec2(fitted.width, fitted.height) * camera.zoom;  // not rounded, or a slow zoom would judder
  const glm::vec2 seen = glm::min(extent, glm::vec2(frame.width, frame.height));
  return {{round_to_int(seen.x), round_to_int(seen.y)},
          glm::clamp(seen / 2.F - camera.centre * extent, seen - extent, glm::vec2(0)),
          extent};
}

Framing box_in_frame(float aspect, const Framing& frame) {
  const Size fitted = fit(aspect, frame.size);
  const glm::vec2 extent =
      glm::vec2(fitted.width, fitted.height) * frame.extent / glm::vec2(frame.size.width, frame.size.height);
  return {frame.size, frame.origin + (frame.extent - extent) / 2.F, extent};
}

Framing frame_look(float aspect, Size frame, bool poured, bool fill, const Look& look) {
  const Size fitted = fit(aspect, frame);
  const glm::vec2 frame_over_box =
      glm::vec2(frame.width, frame.height) / glm::vec2(fitted.width, fitted.height);
  const glm::vec2 pan(look.pan_x / aspect, -look.pan_y);
  if (poured && !fill)
    return box_in_frame(aspect, frame_box(to_float(frame.width) / to_float(frame.height), frame,
                                          {look.zoom, 0.5F + pan / frame_over_box}));
  return frame_box(aspect, frame,
                   {look.zoom * (fill ? std::max(frame_over_box.x, frame_over_box.y) : 1), 0.5F + pan});
}

glm::vec2 pan_of(const Framing& framing, float aspect) {
  return framing.to_box(glm::vec2(framing.size.width, framing.size.height) / 2.F, aspect) -
         glm::vec2(aspect, 1) / 2.F;
}

double crop_gain(float aspect, Size frame) {
  const double height =
      std::max<double>(frame.height, to_float(frame.width) / aspect);  // of the box, in pixels
  const double enlargement = height * std::min(aspect, 1.F) / std::min(frame.width, frame.height);
  return enlargement < 1.01 ? 1 : enlargement * enlargement;
}

}  // namespace sandreel
