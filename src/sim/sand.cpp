#include "sim/sand.hpp"

#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr float kTopSpeed = 25;  // heights/s

ContactLaw against_a_wall(ContactLaw law) {
  law.dashpot *= 2;  // the effective mass is twice a pair's
  law.adhesion = 0;  // or grains would hang from the top of the picture
  return law;
}

}  // namespace

void Sand::advance(const Passage& passage, World& world) {
  const Params& params = world.params();
  if (params.stepping == SteppingRule::kAdaptive) {
    haste_.observe(world.population().density(), passage.from, passage.to, passage.seconds);
  }
  const auto [substeps, updates, dt, stable] =
      plan_step(params, world.mean_radius(), passage.seconds, haste_.need(), passage.effort.share);
  substeps_ = to_float(kReferenceSeconds / dt);
  limits_ = stable.limits;

  Forces forces{world.box(),    stable.contact, against_a_wall(stable.contact),
                params.gravity, params.damping, kTopSpeed};
  for (int update = 0; update < updates; ++update) {
    const int first = substeps * update / updates;
    const int last = substeps * (update + 1) / updates;
    world.update(passage, dt * to_float(last), dt * to_float(last - first), dem_.edit());
    forces.drive = &world.blow({1 / stable.wind_response, params.wind_speed, params.damping, stable.boundary,
                                params.boundary_reach});
    for (int substep = first; substep < last; ++substep) {
      dem_.step(forces, dt);
      if (passage.effort.gives_up()) break;
    }
    world.population().drag_trails(dt * to_float(last - first), params.trail, grains());
    if (passage.effort.gives_up()) return;
  }
}

void Sand::report(Snapshot& snapshot) const {
  snapshot.substeps = substeps_;
  snapshot.limits = limits_;
}

}  // namespace sandreel
