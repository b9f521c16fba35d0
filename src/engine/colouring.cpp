#include "engine/colouring.hpp"

#include <glm/common.hpp>

namespace sandreel {

void tone_by_pressure(std::span<const Touch> touches, Snapshot& snapshot) {
  constexpr float kMiddlingLoad = 0.06F;  // the sum of a grain's overlaps that gets the middle of the palette
  std::vector<float> loads(snapshot.particles.size());
  for (const Touch& touch : touches) {
    loads[touch.first] += touch.overlap;
    loads[touch.second] += touch.overlap;
  }
  for (std::size_t k = 0; k < loads.size(); ++k)
    snapshot.particles[k].tone = loads[k] / (loads[k] + kMiddlingLoad);
}

void colour_from(const ColourPicture& picture, Snapshot& snapshot) {
  const glm::ivec2 size(picture.size.width, picture.size.height);
  snapshot.colours.reserve(snapshot.particles.size());
  for (const Particle& particle : snapshot.particles) {
    const glm::vec2 share(particle.position.x / snapshot.aspect, 1 - particle.position.y);
    const glm::ivec2 pixel = glm::min(glm::ivec2(share * glm::vec2(size)), size - 1);
    snapshot.colours.push_back(picture.row(pixel.y)[pixel.x]);
  }
}

}  // namespace sandreel
