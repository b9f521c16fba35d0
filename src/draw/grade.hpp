#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <cmath>

#include "params/params.hpp"

namespace sandreel {

/// Between sRGB and linear light.
glm::vec3 to_linear(glm::vec3 colour);
glm::vec3 to_srgb(glm::vec3 light);

/// Exposure, contrast and saturation.
class Grade {
 public:
  explicit Grade(const Look& look);

  [[nodiscard]] glm::vec3 of_light(glm::vec3 light) const { return neutral_ ? light : graded(light); }

  /// For an sRGB colour, which keeps its hue where it would be brighter than can be shown.
  [[nodiscard]] glm::vec3 of_colour(glm::vec3 colour) const;

 private:
  [[nodiscard]] glm::vec3 graded(glm::vec3 light) const {
    constexpr float kMidGrey = 0.18F;
    constexpr glm::vec3 kLuminance(0.2126F, 0.7152F, 0.0722F);
    const float grey = std::max(glm::dot(light, kLuminance), 1e-6F);
    const float gain = contrast_ == 1 ? gain_ : gain_ * std::pow(gain_ * grey / kMidGrey, contrast_ - 1);
    return gain * glm::max(glm::mix(glm::vec3(grey), light, saturation_), 0.F);
  }

  float gain_;
  float contrast_;
  float saturation_;
  bool neutral_;
};

}  // namespace sandreel
