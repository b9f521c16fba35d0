#include "sim/simulation.hpp"

#include <utility>

namespace sandreel {

Size Simulation::prepare(const Params& params, float seconds) {
  if (params.simulation != world_.params().simulation) {
    std::swap(sand_.edit(), flock_.edit());
    flock_.edit().set_roughness(Roughness::kNone);
    sand_.edit().set_flying(false);
    world_.population().drop_trails();
  }
  return world_.prepare(params, seconds);
}

void Simulation::advance(const Passage& passage) {
  world_.population().begin_step(flocking() ? flock_.edit() : sand_.edit());
  if (flocking()) {
    flock_.advance(passage, world_);
  } else {
    sand_.advance(passage, world_);
  }
}

Snapshot Simulation::snapshot(Colouring colouring) const {
  Snapshot snapshot;
  snapshot.aspect = world_.box().x;
  const Grains& grains = flocking() ? flock_.grains() : sand_.grains();
  snapshot.particles = world_.population().particles(grains, colouring);
  snapshot.trails = world_.population().trails(grains);
  if (flocking()) {
    flock_.report(world_, snapshot);
  } else {
    sand_.report(snapshot);
  }
  return snapshot;
}

}  // namespace sandreel
