#include "draw/grade.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <cmath>

namespace sandreel {
namespace {
constexpr float kMidGrey = 0.18F;
constexpr glm::vec3 kLuminance(0.2126F, 0.7152F, 0.0722F);
}  // namespace

glm::vec3 to_linear(glm::vec3 colour) { return glm::convertSRGBToLinear(colour); }
glm::vec3 to_srgb(glm::vec3 light) { return glm::convertLinearToSRGB(light); }

Grade::Grade(const Look& look)
    : gain_(std::exp2(look.exposure)),
      contrast_(look.contrast),
      saturation_(look.saturation),
      neutral_(gain_ == 1 && contrast_ == 1 && saturation_ == 1) {}

glm::vec3 Grade::graded(glm::vec3 light) const {
  const float grey = std::max(glm::dot(light, kLuminance), 1e-6F);
  const float gain = contrast_ == 1 ? gain_ : gain_ * std::pow(gain_ * grey / kMidGrey, contrast_ - 1);
  return gain * glm::max(glm::mix(glm::vec3(grey), light, saturation_), 0.F);
}

glm::vec3 Grade::of_colour(glm::vec3 colour) const {
  if (neutral_) return colour;
  const glm::vec3 light = graded(to_linear(colour));
  return to_srgb(light / std::max({light.r, light.g, light.b, 1.F}));
}

}  // namespace sandreel
