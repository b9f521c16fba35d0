#pragma once

#include "params/params.hpp"
#include "support/glsl.hpp"

namespace sandreel {

#include "shaders/rules/style.glsl"

/// Between sRGB and linear light.
glm::vec3 to_linear(glm::vec3 colour);
glm::vec3 to_srgb(glm::vec3 light);
glm::vec3 linear_colour(std::uint32_t colour);

/// Exposure, contrast and saturation.
class Grade {
 public:
  explicit Grade(const Look& look);

  [[nodiscard]] glm::vec3 of_light(glm::vec3 light) const {
    return graded(light, gain_, contrast_, saturation_);
  }

  /// For an sRGB colour, which keeps its hue where it would be brighter than can be shown.
  [[nodiscard]] glm::vec3 of_colour(glm::vec3 colour) const;

 private:
  float gain_;
  float contrast_;
  float saturation_;
  bool neutral_;
};

}  // namespace sandreel
