#include "population/colouring.hpp"

#include <glm/common.hpp>

#include "particles/contacts.hpp"

namespace sandreel {

void tone_by_pressure(std::span<Particle> particles) {
  std::vector<float> loads(particles.size());
  for (const Contact& contact : find_contacts(particles)) {
    loads[contact.first] += contact.overlap;
    loads[contact.second] += contact.overlap;
  }
  for (std::size_t k = 0; k < loads.size(); ++k) particles[k].tone = tone_of_load(loads[k]);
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
