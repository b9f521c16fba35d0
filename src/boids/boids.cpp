#include "boids/boids.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "support/parallel.hpp"

namespace sandreel {
namespace {
constexpr int kMinFlockPatches = 2;
}

void Boids::step(Particles& boids, const FlockRules& rules, const Guide& guide, float dt, Search search) {
  assert(dt > 0 && rules.cruise_speed <= rules.top_speed);
  if (!boids.heading) boids.add_heading_columns();
  if (boids.size() == 0) return;
  const float reach = std::max(rules.perception, rules.personal_space);
  cells_.sort(boids, spare_, rules.box, reach);
  boids.x.pad(kFarAway);
  balanced_for(patches_of(boids.size()), kMinFlockPatches, [&](int begin, int end) {
    NeighbourList neighbours;
    for (int patch = begin; patch < end; ++patch) {
      if (search == Search::kSpatialHash) {
        find_neighbours(boids, cells_.table(), {.scale = 0, .skin = reach}, patch, neighbours);
      } else {
        list_all_pairs(boids.size(), patch, neighbours);
      }
      PatchVectors guided{};
      if (guide) guide(boids, patch, guided);
      steer_patch(boids, patch, neighbours, guided, rules, dt, spare_);
    }
  });
  for (const auto column : {&Particles::x, &Particles::y, &Particles::vx, &Particles::vy}) {
    std::swap(boids.*column, spare_.*column);
  }
  std::swap(boids.heading, spare_.heading);
}

}  // namespace sandreel
