#pragma once

#include <glm/vec3.hpp>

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
  [[nodiscard]] glm::vec3 graded(glm::vec3 light) const;

  float gain_;
  float contrast_;
  float saturation_;
  bool neutral_;
};

}  // namespace sandreel
