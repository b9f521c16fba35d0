#include "draw/palettes.hpp"

#include <glm/common.hpp>

#include <cstdint>

#include "draw/style.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

/// The wall in light and in shadow, and each shade over it, likewise.
std::vector<std::uint32_t> lit_gamut(const Look& look) {
  const Grade grade = grade_of(look);
  const auto shown = [&](glm::vec3 light) { return pack(to_srgb(glm::min(graded(light, grade), 1.F))); };
  const glm::vec3 wall = to_linear(unpack(ground_of(look)));
  const Shades shades = shades_of(look);
  std::vector<std::uint32_t> colours{0xFFFFFFFFU};
  for (int shade = 0; shade < kShades; shade += 5) {
    const glm::vec3 sand = to_linear(shades[shade]);
    for (int step = 1; step < 32; ++step) {
      const float root = 0.04F * to_float(step);
      colours.push_back(shown(wall * (root * root + 0.1F)));
      colours.push_back(shown(sand * (root * root)));
      if (root < 0.7F) colours.push_back(shown(glm::mix(wall, 0.5F * sand, root * root)));
    }
  }
  return colours;
}

}  // namespace

glm::vec3 background_colour(const Look& look) {
  return graded_colour(unpack(look.lighting == Lighting::kLightbox ? surround_of(look) : ground_of(look)),
                       grade_of(look));
}

std::vector<std::uint32_t> gamut_of(const Look& look) {
  if (look.colouring == Colouring::kPicture || look.overlay || look.lighting == Lighting::kLightbox)
    return {};
  if (look.lighting != Lighting::kFlat) return lit_gamut(look);
  constexpr int kStrengths = 24;
  const bool darker = darker_than_ground(look);
  const glm::vec3 background = background_colour(look);
  Shades shades = shades_of(look);
  for (glm::vec3& shade : shades) shade = graded_colour(shade, grade_of(look));
  std::vector<std::uint32_t> colours;
  for (int shade = 0; shade < kShades; shade += 5) {
    for (int step = 0; step <= kStrengths; ++step) {
      const float strength = to_float(step) / kStrengths;
      colours.push_back(pack(darker ? glm::min(1.F - (1.F - shades[shade]) * strength, background)
                                    : glm::max(shades[shade] * strength, background)));
    }
  }
  return colours;
}

}  // namespace sandreel
