#include "boids/boids.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "support/parallel.hpp"

namespace sandreel {
namespace {
constexpr int kMinFlockPatches = 2;
}

void Boids::step(const FlockRules& rules, const Guide& guide, float dt, Search search) {
  assert(dt > 0 && rules.cruise_speed <= rules.top_speed);
  if (!boids_.heading) boids_.add_heading_columns();
  if (boids_.size() == 0) return;
  const float reach = std::max(rules.perception, rules.personal_space);
  cells_.sort(boids_, spare_, rules.box, reach);
  boids_.x.pad(kFarAway);
  balanced_for(patches_of(boids_.size()), kMinFlockPatches, [&](int begin, int end) {
    NeighbourList neighbours;
    for (int patch = begin; patch < end; ++patch) {
      if (search == Search::kSpatialHash) {
        find_neighbours(boids_, cells_.table(), {.scale = 0, .skin = reach}, patch, neighbours);
      } else {
        list_all_pairs(boids_.size(), patch, neighbours);
      }
      PatchVectors guided{};
      if (guide) guide(boids_, patch, guided);
      steer_patch(boids_, patch, neighbours, guided, rules, dt, spare_);
    }
  });
  for (const auto column : {&Particles::x, &Particles::y, &Particles::vx, &Particles::vy}) {
    std::swap(boids_.*column, spare_.*column);
  }
  std::swap(boids_.heading, spare_.heading);
}

}  // namespace sandreel
