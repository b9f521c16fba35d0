#include "gpu/motion.hpp"

#include <algorithm>
#include <cassert>

namespace sandreel::gpu {

void Motion::collide(const Forces& forces, const Substeps& substeps, const Interrupted& interrupted) {
  assert(substeps.dt > 0 && substeps.per_sort > 0 && substeps.largest_radius > 0);
  const bool rough = roughness_of(forces) != Roughness::kNone;
  const int room = pool_.room();
  if (rough) {
    compute_.extend("springs", room * kSpringBytes);
    compute_.reserve("spins", 2 * sizeof(float) * room);
  }
  glm::ivec2 halves(0, room);
  compute_.give("forces", forces);
  compute_.set({{"rough", rough}, {"spin_halves", halves}, {"dt", substeps.dt}, {"driven", substeps.driven}});
  const NearGrid grid{substeps.origin, forces.box,
                      2 * substeps.largest_radius * (range_of(forces.pair) + substeps.skin)};
  if (substeps.ball != nullptr) {
    compute_.clear("ball", sizeof(Ball) + sizeof(glm::ivec2));
    compute_.write("ball", bytes_of(*substeps.ball));
  }
  const int sorts = (substeps.count + substeps.per_sort - 1) / substeps.per_sort;
  for (int sort = 0; sort < sorts && (sort == 0 || !interrupted()); ++sort) {
    sorter_.sort_by_cell(substeps.states, grid, sort > 0);
    sorter_.run_sorted("dem/gather");
    for (int left = (substeps.count + sort) / sorts; left > 0; --left) {
      if (substeps.ball != nullptr) {
        sorter_.run_sorted("ball/push");
        compute_.run("ball/move", 1);
      }
      sorter_.run_sorted(rough ? "dem/rough_step" : "dem/smooth_step");
      compute_.exchange("near_motion", "spare");
      halves = {halves.y, halves.x};
      compute_.set({{"spin_halves", halves}});
    }
    sorter_.run_sorted("dem/scatter");
  }
  if (substeps.ball != nullptr) *substeps.ball = compute_.read_array<Ball>("ball", 1).front();
}

void Motion::fly(const FlockRules& rules, float spacing, float dt) {
  sorter_.sort_by_cell(kHeldStates,
                       {{}, rules.box, std::max({rules.perception, rules.personal_space, spacing})});
  sorter_.run_sorted("boids/gather");
  compute_.give("rules", rules);
  sorter_.run_sorted("boids/steer", {{"tightest_turn", tightest_turn(rules, dt)}, {"dt", dt}});
}

}  // namespace sandreel::gpu
