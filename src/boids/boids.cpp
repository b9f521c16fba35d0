#include "boids/boids.hpp"

#include <algorithm>
#include <utility>

#include "support/parallel.hpp"

namespace sandreel {
namespace {
constexpr int kLeastFlockPatches = 2;
}

void Boids::step(const FlockRules& rules, const Guide& guide, float dt, Search search) {
  if (!boids_.heading) boids_.add_heading_columns();
  if (boids_.size() == 0) return;
  const float reach = std::max(rules.perception, rules.personal_space);
  cells_.sort(boids_, spare_, rules.box, reach);
  boids_.x.pad(kFarAway);
  balanced_for(patches_of(boids_.size()), kLeastFlockPatches, [&](int begin, int end) {
    NeighbourList neighbours;
    for (int patch = begin; patch < end; ++patch) {
      if (search == Search::kSpatialHash) {
        find_neighbours(boids_, cells_.table(), {.scale = 0, .skin = reach}, patch, neighbours);
      } else {
        list_everyone(boids_.size(), patch, neighbours);
      }
      PatchVectors asked{};
      if (guide) guide(boids_, patch, asked);
      steer_patch(boids_, patch, neighbours, asked, rules, dt, spare_);
    }
  });
  for (const auto column : {&Grains::x, &Grains::y, &Grains::vx, &Grains::vy}) {
    std::swap(boids_.*column, spare_.*column);
  }
  std::swap(boids_.heading, spare_.heading);
}

}  // namespace sandreel
