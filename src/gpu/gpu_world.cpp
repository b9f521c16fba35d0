#include "gpu/gpu_world.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "gpu/snapshots.hpp"
#include "population/trails.hpp"
#include "pour/rules.hpp"
#include "solver/flock.hpp"

namespace sandreel::gpu {
namespace {

// Making a finer target would cost the CPU more than a step costs the GPU.
constexpr float kMostTargetCells = 960 * 720;

// Over a white picture's sand, the most that is poured before the host learns of it.
constexpr float kPouredUnseen = 0.4F;
constexpr float kRoomGrowth = 1.2F;

// For all that a slot needs with friction and three snapshots, and for all of a cell's grids.
constexpr std::size_t kBytesPerSlot = 360;
constexpr std::size_t kBytesPerCell = 64;

// A wind moves neighbours together, so under it a sort lasts for some substeps.
constexpr int kDriftSubstepsPerSort = 3;
constexpr float kDriftSkin = 0.1F;

constexpr std::size_t kTrailBytes = 2 * sizeof(glm::vec4);

}  // namespace

GpuWorld::GpuWorld(Device& device, const SolverState& state, std::uint64_t seed)
    : parts_(device, state.sizing.box(), state.next_id),
      sizing_(state.sizing),
      tick_(static_cast<uint>(hash_unit(seed, 0) * 0x1p31F)) {
  const std::size_t count = state.particles.size();
  require_gpu_memory(count * kBytesPerSlot, count * Snapshots::bytes_each(false));
  const std::uint64_t first_stream = seed * kStreams;
  parts_.compute.set({{"first_stream", glm::uvec2(first_stream, first_stream >> 32U)}});
  parts_.pool.load(slots_of(state, seed), state.next_id);
  if (!state.loose().empty()) pour_.emplace(parts_, sizing_.box());
}

int GpuWorld::room_needed() const {
  const int poured = physics_.pours() ? round_to_int(kPouredUnseen * sizing_.count()) + kMostSpouts : 0;
  // Without a pour, none is born while one that is leaving could be taken back.
  const Counts& counts = parts_.pool.counts();
  const int loose = physics_.pours() ? 0 : counts.in_air + counts.heaped;
  return std::max(round_to_int(sizing_.count()) + loose, parts_.pool.used() + poured);
}

Size GpuWorld::prepare(const Physics& physics, float seconds) {
  if (physics.simulation != physics_.simulation) parts_.run("population/forget_spins");
  asked_ = physics;
  physics_ = held_physics(physics);
  const Sizing before = sizing_;
  sizing_.prepare(physics, seconds);
  const Size grid = sizing_.grid();
  if (const int had = parts_.pool.room(); room_needed() > had) {
    const int room =
        physics.pours() ? std::max(room_needed(), round_to_int(kRoomGrowth * to_float(had))) : room_needed();
    // The count eases up to the one that was asked for, and it is that one which has to fit.
    const std::size_t most = std::max(room, physics.particles);
    const bool rough = physics.friction > 0 || physics.rolling_friction > 0;
    try {
      require_gpu_memory((most - had) * (kBytesPerSlot + kBytesPerCell),
                         most * std::max(rough ? kSpringBytes : 0, Snapshots::bytes_each(trails_)));
    } catch (const GpuError&) {
      sizing_ = before;
      throw;
    }
    parts_.pool.grow_to(room);
  }
  parts_.fields.resize(grid);
  return to_float(grid.area()) <= kMostTargetCells
             ? grid
             : force_grid(sizing_.count() * kMostTargetCells / to_float(grid.area()), sizing_.box().x);
}

void GpuWorld::begin_step(const SolverStep& step) {
  parts_.pool.begin_step();
  at_rest_.reset();
  if (physics_.pours() && !pour_) pour_.emplace(parts_, sizing_.box());
  steps_since_pour_ = physics_.pours() ? 0 : steps_since_pour_ + 1;
  const Counts& counts = parts_.pool.counts();
  if (steps_since_pour_ > Pool::kLag + 1 && counts.in_air + counts.heaped == 0) pour_.reset();
  if (pour_) pour_->begin_step(asked_, sizing_.full_scale(), step);
  parts_.run("population/begin_step", {{"bottoms", pour_ ? pour_->setting().bottoms() : glm::vec2(0)}});
  parts_.fields.begin_step(step, physics_);
  tools_.begin_step(step.tool_events, physics_.beat * step.beat,
                    physics_.leaves_marks() && physics_.mark_time > 0);
  if (std::exchange(trails_, step.trail > 0) && !trails_) parts_.compute.discard("trails");
  if (trails_) parts_.compute.extend("trails", parts_.pool.room() * kTrailBytes);
}

/// As on the CPU, it goes by the frame that is coming.
void GpuWorld::balance(int wanted) {
  ForceFields& fields = parts_.fields;
  fields.blend(1);
  fields.measure_density();
  fields.measure_shortage();
  parts_.run("population/rank", {{"wanted", wanted}});
  parts_.sorter.select(parts_.pool.room());
  parts_.run("population/release_or_recall");

  const int litter = std::max(round_to_int(1 / sizing_.scale().cells_each), 1);
  parts_.compute.run("population/rank_cells", fields.cells(), {{"litter", litter}});
  parts_.sorter.select(fields.cells());
  parts_.sorter.prepare(fields.cells());
  parts_.compute.run("population/tally_births", fields.cells());
  parts_.sorter.scan();
  parts_.compute.run("population/place_births", fields.cells());
  parts_.compute.run("population/count_births", 1);
  parts_.sorter.run_sorted("population/spawn");
}

void GpuWorld::update(const SolverStep& step, float elapsed, float seconds) {
  assert(seconds > 0 && elapsed >= seconds);
  const float fraction = step.blend_at(elapsed + physics_.lookahead);
  white_fraction_ = mix(step.from.white_fraction, step.to.white_fraction, fraction);
  sizing_.update(physics_, white_fraction_, seconds);
  const GrainScale scale = sizing_.scale();
  parts_.compute.set({{"seconds", seconds},
                      {"tick", ++tick_},
                      {"mean_radius", scale.mean_radius},
                      {"size_spread", scale.spread},
                      {"cells_each", scale.cells_each}});
  if (!physics_.pours()) balance(sizing_.active_count(physics_, white_fraction_));

  parts_.fields.blend(fraction);
  const ToolActions actions = tools_.update(seconds, step.fraction_of_rest(elapsed, seconds));
  for (const Blow& blow : actions.blows) {
    parts_.run("population/kick", {{"cause", blow.cause},
                                   {"centre", blow.centre},
                                   {"heading", blow.heading},
                                   {"reach", glm::vec3(blow.radius, blow.speed, blow.probability)},
                                   {"rarity", rarity_of(blow, physics_)},
                                   {"stream", ++tick_}});
  }
  parts_.fields.edit_target(actions);
  if (pour_ && physics_.pours()) {
    pour_->exchange(sizing_.count(), white_fraction_, step, elapsed - seconds, seconds);
  } else {
    parts_.fields.sum(0);
  }
  const bool turning =
      physics_.simulation == SimulationKind::kSand && physics_.friction + physics_.rolling_friction > 0;
  parts_.run("population/age", {{"swell_time", physics_.swell_time},
                                {"fade_time", physics_.fade_time},
                                {"dust_size", physics_.dust_size},
                                {"dust_drag", physics_.dust_drag},
                                {"damping", physics_.damping},
                                {"turning", turning}});
  if (pour_) pour_->advance(seconds, step.interrupted);
}

void GpuWorld::follow_trails(float seconds, float length) {
  if (trails_) parts_.run("population/follow_trails", {{"catching_up", trail_catch_up(seconds, length)}});
}

StepStats GpuWorld::step_sand(const SolverStep& step) {
  if (physics_.stepping == SteppingRule::kAdaptive) motion_.observe({}, step.from, step.to, step.seconds);
  const Stepping plan =
      plan_step(physics_, sizing_.scale().mean_radius, step.seconds, motion_.need(), step.effort);
  const Forces forces = plan.forces(physics_, sizing_.box());
  const bool drifting = forces.overdamped(plan.dt);
  for (int part = 0; part < plan.wind_updates && (part == 0 || !step.interrupted()); ++part) {
    const int last = plan.first_substep(part + 1);
    const int substeps = last - plan.first_substep(part);
    const float seconds = plan.dt * to_float(substeps);
    update(step, plan.dt * to_float(last), seconds);
    parts_.fields.solve_wind(physics_, plan.drive_rule(physics_), seconds);
    const GrainScale scale = sizing_.scale();
    parts_.motion.collide(forces,
                          {kHeldStates,
                           {},
                           scale.mean_radius * scale.relative(1),
                           plan.dt,
                           substeps,
                           true,
                           drifting ? kDriftSkin : 0,
                           drifting ? kDriftSubstepsPerSort : 1},
                          step.interrupted);
    follow_trails(seconds, step.trail);
  }
  return {.substeps = to_float(kReferenceSeconds / plan.dt), .limits = plan.stable.limits};
}

StepStats GpuWorld::step_flock(const SolverStep& step) {
  assert(physics_.guide == GuideKind::kWind);
  const int steps = count_for(to_float(physics_.flock_steps) * step.effort, step.seconds);
  const float dt = step.seconds / to_float(steps);
  for (int substep = 1; substep <= steps && (substep == 1 || !step.interrupted()); ++substep) {
    update(step, dt * to_float(substep), dt);
    parts_.fields.solve_wind(physics_, flock_drive_rule(physics_, dt), dt);
    const float fullness = physics_.population == PopulationRule::kFollow ? white_fraction_ : 1;
    parts_.motion.fly(flock_rules(physics_, sizing_.box(), sizing_.spacing(), fullness), sizing_.spacing(),
                      dt);
    follow_trails(dt, step.trail);
  }
  return {.substeps = to_float(kReferenceSeconds / dt)};
}

StepStats GpuWorld::step(const SolverStep& step) {
  assert(step.seconds > 0 && step.effort > 0 && step.effort <= 1);
  begin_step(step);
  StepStats stats = physics_.simulation == SimulationKind::kBoids ? step_flock(step) : step_sand(step);
  Pool& pool = parts_.pool;
  pool.end_step();
  const Counts& counts = pool.counts();
  if (pour_) stats.pour = {pool.came_in(), pool.gone(), counts.in_air, counts.heaped, counts.heap_awake != 0};
  stats.count = pool.used();
  stats.mean_radius = sizing_.scale().mean_radius;
  stats.tools_active = tools_.active();
  stats.solver = SolverKind::kGpu;
  stats.times.solver = stats.device_seconds = pool.device_seconds();
  return stats;
}

bool GpuWorld::at_rest() {
  if (at_rest_) return *at_rest_;
  parts_.run("population/measure_rest");
  const Counts now = parts_.pool.read_counts();
  at_rest_ = now.in_air == 0 && now.heap_awake == 0 && now.changing == 0 &&
             to_float(now.moved) / 1024 <= kRestingRadii * to_float(now.held + now.leaving);
  return *at_rest_;
}

NearGrid GpuWorld::grid_for_all() const {
  const GrainScale& scale = pour_ ? sizing_.full_scale() : sizing_.scale();
  const float cell = 2 * (1 + kOtherSize) * scale.mean_radius * scale.relative(1);
  if (!pour_) return {{}, sizing_.box(), cell};
  const Stage& stage = pour_->setting().stage;
  const glm::vec2 origin = glm::min(stage.min, 0.F) - 2 * cell;
  return {origin, stage.max - origin, cell};
}

}  // namespace sandreel::gpu
