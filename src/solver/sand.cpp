#include "solver/sand.hpp"

#include "support/numeric.hpp"

namespace sandreel {

StepStats Sand::step(const SolverStep& step, World& world) {
  const Physics& physics = world.physics();
  if (physics.stepping == SteppingRule::kAdaptive) {
    motion_.observe(world.density(), step.from, step.to, step.seconds);
  }
  const Stepping plan =
      plan_step(physics, world.sizing().scale().mean_radius, step.seconds, motion_.need(), step.effort);

  const float dt = plan.dt;
  Forces forces = plan.forces(physics, world.box());
  for (int update = 0; update < plan.wind_updates; ++update) {
    const int first = plan.first_substep(update);
    const int last = plan.first_substep(update + 1);
    world.update(step, dt * to_float(last), dt * to_float(last - first), dem_.edit());
    forces.drive = &world.solve_wind(plan.drive_rule(physics));
    for (int substep = first; substep < last; ++substep) {
      dem_.step(forces, dt);
      if (step.interrupted()) break;
    }
    world.trails().follow(dt * to_float(last - first), step.trail, grains());
    if (step.interrupted()) break;
  }
  return {.substeps = to_float(kReferenceSeconds / dt), .limits = plan.stable.limits};
}

}  // namespace sandreel
