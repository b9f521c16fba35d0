#include "draw/grade.hpp"

#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <cmath>

namespace sandreel {

glm::vec3 to_linear(glm::vec3 colour) { return glm::convertSRGBToLinear(colour); }
glm::vec3 to_srgb(glm::vec3 light) { return glm::convertLinearToSRGB(light); }

Grade::Grade(const Look& look)
    : gain_(std::exp2(look.exposure)),
      contrast_(look.contrast),
      saturation_(look.saturation),
      neutral_(gain_ == 1 && contrast_ == 1 && saturation_ == 1) {}

glm::vec3 Grade::of_colour(glm::vec3 colour) const {
  if (neutral_) return colour;
  const glm::vec3 light = of_light(to_linear(colour));
  return to_srgb(light / std::max({light.r, light.g, light.b, 1.F}));
}

}  // namespace sandreel
