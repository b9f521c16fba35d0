#include "solver/sand.hpp"

#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr float kTopSpeed = 25;  // heights/s

}  // namespace

StepStats Sand::step(const SolverStep& step, World& world) {
  const Physics& physics = world.physics();
  if (physics.stepping == SteppingRule::kAdaptive) {
    motion_.observe(world.density(), step.from, step.to, step.seconds);
  }
  const auto [substeps, updates, dt, stable] =
      plan_step(physics, world.mean_radius(), step.seconds, motion_.need(), step.effort);

  Forces forces{world.box(),     stable.contact,  against_a_wall(stable.contact),
                physics.gravity, physics.damping, kTopSpeed};
  for (int update = 0; update < updates; ++update) {
    const int first = substeps * update / updates;
    const int last = substeps * (update + 1) / updates;
    world.update(step, dt * to_float(last), dt * to_float(last - first), dem_.edit());
    forces.drive = &world.solve_wind({1 / stable.wind_response, physics.wind_speed, physics.damping,
                                      stable.boundary, physics.boundary_reach});
    for (int substep = first; substep < last; ++substep) {
      dem_.step(forces, dt);
      if (step.interrupted()) break;
    }
    world.trails().follow(dt * to_float(last - first), step.trail, grains());
    if (step.interrupted()) break;
  }
  return {.substeps = to_float(kReferenceSeconds / dt), .limits = stable.limits};
}

}  // namespace sandreel
