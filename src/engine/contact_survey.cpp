#include "engine/contact_survey.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace sandreel {

std::vector<Touch> survey_contacts(const Snapshot& snapshot) {
  const std::vector<Particle>& particles = snapshot.particles;
  if (particles.empty()) return {};
  const float largest = std::ranges::max(particles, {}, &Particle::radius).radius;
  const float side = std::max(2 * largest, 0.5F * std::sqrt(snapshot.aspect / to_float(particles.size())));
  const int columns = static_cast<int>(snapshot.aspect / side) + 3;  // with a border
  const int rows = static_cast<int>(1 / side) + 3;

  // Each particle meets those that were listed before it, in the nine cells around it.
  std::vector<int> latest(Size{columns, rows}.area(), -1);
  std::vector<int> before(particles.size());
  std::vector<Touch> touches;
  for (int index = 0; index < count_of(particles); ++index) {
    const Particle& one = particles[index];
    const glm::ivec2 cell = glm::ivec2(one.position / side) + 1;
    const int home = cell.y * columns + cell.x;
    for (int near = 0; near < 9; ++near) {
      for (int other = latest[home + (near / 3 - 1) * columns + near % 3 - 1]; other >= 0;
           other = before[other]) {
        const glm::vec2 apart = particles[other].position - one.position;
        const float reach = particles[other].radius + one.radius;
        if (glm::dot(apart, apart) < reach * reach)
          touches.push_back({index, other, 1 - glm::length(apart) / reach});
      }
    }
    before[index] = latest[home];
    latest[home] = index;
  }
  return touches;
}

}  // namespace sandreel
