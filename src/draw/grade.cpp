#include "draw/grade.hpp"

#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace sandreel {

glm::vec3 to_linear(glm::vec3 colour) { return glm::convertSRGBToLinear(colour); }
glm::vec3 to_srgb(glm::vec3 light) { return glm::convertLinearToSRGB(light); }

glm::vec3 linear_colour(std::uint32_t colour) {
  static const std::array<float, 256> levels = [] {
    std::array<float, 256> linear{};
    for (int level = 0; level < 256; ++level) linear[level] = to_linear(glm::vec3(to_float(level) / 255)).r;
    return linear;
  }();
  return {levels[colour >> 16U & 255U], levels[colour >> 8U & 255U], levels[colour & 255U]};
}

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
