#pragma once

#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include <cmath>

namespace sandreel {

/// The shape of the window or the film that the picture is shown in.
struct FrameShape {
  float aspect = 0;   ///< 0 for the picture's own.
  bool fill = false;  ///< The picture is cropped to fill it, and not fitted inside.
  glm::vec2 pans{};   ///< How far down and up a crop is ever panned, in heights.

  bool operator==(const FrameShape&) const = default;
};

/// The edges of that frame, in picture heights from the picture's lower left corner. Poured sand enters at
/// its top and lands at its bottom.
struct Stage {
  glm::vec2 min{};
  glm::vec2 max{1};

  bool operator==(const Stage&) const = default;
};

/// The picture lies in the middle of the frame. The stage of a crop holds all that the camera may pan to.
inline Stage stage_for(float aspect, FrameShape frame) {
  constexpr float kSameShape = 0.004F;
  constexpr glm::vec2 kWidestMargin(2, 40);  // heights
  const glm::vec2 picture(aspect, 1);
  if (frame.aspect == 0 || std::abs(frame.aspect / aspect - 1) < kSameShape) return {{}, picture};
  const bool as_high = (frame.aspect > aspect) != frame.fill;
  const glm::vec2 size = as_high ? glm::vec2(frame.aspect, 1) : glm::vec2(aspect, aspect / frame.aspect);
  const glm::vec2 margin = glm::min((size - picture) / 2.F, kWidestMargin);
  if (!frame.fill) return {-margin, picture + margin};
  const float spare = std::abs(margin.y);
  const glm::vec2 pans = glm::clamp(frame.pans, -spare, spare);
  return {{0, pans.x - margin.y}, {aspect, 1 + margin.y + pans.y}};
}

}  // namespace sandreel
