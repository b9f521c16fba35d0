#include "gpu/motion.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numbers>

namespace sandreel::gpu {

void Motion::collide(const Forces& forces, const Substeps& substeps,
                     const std::function<bool()>& interrupted) {
  assert(substeps.dt > 0 && substeps.per_sort > 0 && substeps.largest_radius > 0);
  const bool rough = std::max(forces.pair.roughness(), forces.wall.roughness()) != Roughness::kNone;
  const int room = pool_.room();
  if (rough) {
    compute_.extend("springs", room * kSpringBytes);
    compute_.reserve("spins", 2 * sizeof(float) * room);
  }
  const auto law = [](const ContactLaw& of) {
    return glm::vec4(of.stiffness, of.dashpot, of.hertz_length, of.adhesion);
  };
  const auto friction = [](const ContactLaw& of) { return glm::vec2(of.friction, of.rolling_friction); };
  glm::ivec2 halves(0, room);
  compute_.set({{"rough", rough},
                {"spin_halves", halves},
                {"pair_law", law(forces.pair)},
                {"wall_law", law(forces.wall)},
                {"pair_friction", friction(forces.pair)},
                {"wall_friction", friction(forces.wall)},
                {"walls", substeps.origin + forces.box},
                {"dt", substeps.dt},
                {"gravity", forces.gravity},
                {"damping", forces.damping},
                {"top_speed", forces.top_speed},
                {"driven", substeps.driven}});
  const NearGrid grid{substeps.origin, forces.box,
                      2 * substeps.largest_radius * (forces.pair.range() + substeps.skin)};
  const int sorts = (substeps.count + substeps.per_sort - 1) / substeps.per_sort;
  for (int sort = 0; sort < sorts && (sort == 0 || !interrupted()); ++sort) {
    sorter_.sort_by_cell(substeps.states, grid, sort > 0);
    sorter_.run_sorted("dem/gather");
    for (int left = (substeps.count + sort) / sorts; left > 0; --left) {
      sorter_.run_sorted(rough ? "dem/rough_step" : "dem/smooth_step");
      compute_.swap("near_motion", "spare");
      halves = {halves.y, halves.x};
      compute_.set({{"spin_halves", halves}});
    }
    sorter_.run_sorted("dem/scatter");
  }
}

void Motion::fly(const FlockRules& rules, float spacing, float dt) {
  sorter_.sort_by_cell(kHeldStates,
                       {{}, rules.box, std::max({rules.perception, rules.personal_space, spacing})});
  sorter_.run_sorted("boids/gather");
  const float turn = std::min(rules.turn_rate * dt, std::numbers::pi_v<float>);
  sorter_.run_sorted("boids/steer", {{"perception", rules.perception},
                                     {"personal_space", std::max(rules.personal_space, 1e-9F)},
                                     {"separation", rules.separation},
                                     {"alignment", rules.alignment},
                                     {"cohesion", rules.cohesion},
                                     {"cruise_speed", rules.cruise_speed},
                                     {"top_speed", rules.top_speed},
                                     {"tightest_turn", glm::vec2(std::cos(turn), std::sin(turn))},
                                     {"steering", rules.steering},
                                     {"response", dt / std::max(rules.reaction, dt)},
                                     {"smoothing", dt / std::max(rules.heading_time, dt)},
                                     {"dt", dt}});
}

}  // namespace sandreel::gpu
