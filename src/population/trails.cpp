#include "population/trails.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cassert>

namespace sandreel {

void Trails::follow(float catching_up, const Particles& particles) {
  const int known = count_of(trails_);
  trails_.resize(particles.size() > 0 ? std::ranges::max(particles.tag.values()) + 1 : 0);
  for (int k = 0; k < particles.size(); ++k) {
    glm::vec2 leader = particles.position(k);
    for (glm::vec2& point : trails_[particles.tag[k]]) {
      leader = point = particles.tag[k] < known ? glm::mix(point, leader, catching_up) : leader;
    }
  }
}

void Trails::retag(std::span<const int> old_tags) {
  if (trails_.empty()) return;
  std::vector<Trail> kept(old_tags.size());
  std::ranges::transform(old_tags, kept.begin(), [this](int tag) {
    assert(tag < count_of(trails_));
    return trails_[tag];
  });
  trails_.swap(kept);
}

std::vector<Trail> Trails::of(const Particles& particles) const {
  std::vector<Trail> result(trails_.empty() ? 0 : particles.size());
  for (int k = 0; k < count_of(result); ++k) result[k] = trails_[particles.tag[k]];
  return result;
}

}  // namespace sandreel
