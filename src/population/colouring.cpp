#include "population/colouring.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

#include "particles/contacts.hpp"

namespace sandreel {

float grain_tone(float chance, glm::vec2 birthplace) {
  const float strata = std::sin(23 * birthplace.y + 2.2F * std::sin(7 * birthplace.x)) +
                       0.6F * std::sin(61 * birthplace.y - 17 * birthplace.x);
  return std::clamp(0.08F + 0.84F * chance + 0.06F * strata, 0.F, 1.F);
}

float stratum_of(glm::vec2 birthplace) { return std::abs(2 * glm::fract(1.5F * birthplace.y) - 1); }

void tone_by_pressure(std::span<Particle> particles) {
  constexpr float kMidLoad = 0.06F;  // the sum of a grain's overlaps that gets the middle of the palette
  std::vector<float> loads(particles.size());
  for (const Contact& contact : find_contacts(particles)) {
    loads[contact.first] += contact.overlap;
    loads[contact.second] += contact.overlap;
  }
  for (std::size_t k = 0; k < loads.size(); ++k) particles[k].tone = loads[k] / (loads[k] + kMidLoad);
}

std::vector<std::uint32_t> colours_from(const ColourPicture& picture, std::span<const Particle> particles,
                                        float aspect) {
  const glm::ivec2 size(picture.size.width, picture.size.height);
  std::vector<std::uint32_t> colours;
  colours.reserve(particles.size());
  for (const Particle& particle : particles) {
    const glm::vec2 fraction(particle.position.x / aspect, 1 - particle.position.y);
    const glm::ivec2 pixel = glm::clamp(glm::ivec2(fraction * glm::vec2(size)), glm::ivec2(0), size - 1);
    colours.push_back(picture.row(pixel.y)[pixel.x]);
  }
  return colours;
}

}  // namespace sandreel
