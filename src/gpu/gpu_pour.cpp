#include "gpu/gpu_pour.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "pour/spouts.hpp"
#include "pour/wall.hpp"

namespace sandreel::gpu {
namespace {

// The bytes of the structs in heap.comp and spouts.comp.
constexpr std::size_t kColumnBytes = 12;
constexpr std::size_t kHatchBytes = 12;
constexpr std::size_t kSpoutBytes = 24;

// The hardest landing moves a grain by a tenth of a diameter in a substep.
constexpr int kHeapSubstepsPerSort = 5;
constexpr float kHeapSkin = 0.35F;

}  // namespace

GpuHeap::GpuHeap(Parts& parts) : parts_(parts) {
  parts_.compute.clear("hatch_row", kMostHatches * kHatchBytes);
}

void GpuHeap::begin_step(const PourSetting& setting, float seconds) {
  const bool first = bed_.mean_radius == 0;  // any heap is then one that another solver left
  const HeapBed::Change change = bed_.update(setting, parts_.pool.counts().heaped == 0, seconds);
  if (!change.any) return;
  waking_ = true;
  spilling_ = spilling_ || (change.spills && !first) || !setting.physics.floor;
  hatches_ = std::clamp(round_to_int(bed_.width / kHatchSpacing), 1, kMostHatches);
  const float highest = bed_.depth() + kOverflow * setting.dune_limit(0, {});
  const glm::ivec2 grid(std::max(bed_.width / bed_.cell(), 1.F), highest / bed_.cell() + 4 * kBridgedCells);
  if (std::exchange(grid_, grid) != grid) parts_.compute.clear("surface", grid.x * kColumnBytes);
  parts_.compute.set({{"floor_origin", bed_.origin},
                      {"floor_width", bed_.width},
                      {"heap_cell", bed_.cell()},
                      {"heap_grid", grid},

                      {"hatches", hatches_},
                      {"largest_radius", bed_.largest_radius},
                      {"diameter", 2 * bed_.mean_radius}});
}

void GpuHeap::settle(float free_coupling, float seconds) {
  since_check_ += seconds;
  const bool checking = since_check_ >= kRestSeconds;
  if (checking) since_check_ = 0;
  parts_.run("heap/settle", {{"spilling_all", std::exchange(spilling_, false)},
                             {"draining", bed_.setting.physics.gravity > 0},
                             {"free_coupling", free_coupling},
                             {"checking_rest", checking}});
  parts_.compute.run("heap/wake_or_sleep", 1, {{"waking", std::exchange(waking_, false)}});
}

void GpuHeap::land(float highest) {
  constexpr int kGuardLanes = 3;
  const int lanes =
      std::max(static_cast<int>(bed_.width / (2 * (1 - kLandingOverlap) * bed_.largest_radius)), 1) + 1;
  parts_.sorter.prepare(grid_.x * grid_.y + lanes + kGuardLanes);
  parts_.run("heap/bin",
             {{"lanes", lanes}, {"highest", highest}, {"takes_poured", bed_.setting.stage.min.y <= 0}});
  parts_.sorter.sort();
  parts_.compute.clear("surface", 0);
  parts_.compute.run("heap/find_gaps", grid_.x * grid_.y);
  parts_.sorter.run_sorted("heap/raise");
  parts_.sorter.run_sorted("heap/land", {{"hardest", bed_.hardest_landing()}});
}

void GpuHeap::update(float limit, float seconds, const std::function<bool()>& interrupted) {
  if (!bed_.setting.physics.floor) {
    if (spilling_) settle(1, seconds);
    return;
  }
  const HeapBed::Steps steps = bed_.steps_for(seconds);
  parts_.compute.run("heap/drain", hatches_, {{"limit", bed_.depth() + limit}});
  settle(steps.free_coupling, seconds);
  parts_.motion.collide({{bed_.width, bed_.ceiling()},
                         steps.law,
                         against_a_wall(steps.law),
                         bed_.setting.physics.gravity,
                         steps.drag,
                         kHeapTopSpeed},
                        {1 << kHeapedState, bed_.origin, bed_.cell() / 2, steps.dt, steps.count, false,
                         kHeapSkin, kHeapSubstepsPerSort},
                        interrupted);
  land(bed_.depth() + kOverflow * limit);
}

GpuPour::GpuPour(Parts& parts, glm::vec2 box)
    : parts_(parts), box_(box), spouts_(std::min(demand_grid(box.x).width, kMostSpouts)) {
  parts_.compute.clear("spout_row", sizeof(glm::ivec4) + kMostSpouts * kSpoutBytes);
}

void GpuPour::begin_step(const Physics& physics, const GrainScale& scale, const SolverStep& step) {
  setting_.update(physics, scale, step.stage, box_, step.effort);
  parts_.compute.set(
      {{"stage", glm::vec4(setting_.stage.min, setting_.stage.max)}, {"resizing", physics.pours()}});
  heap_.begin_step(setting_, step.seconds);
}

void GpuPour::trade(float grains, float seconds) {
  const Physics& physics = setting_.physics;
  const Grip grip = grip_of(physics, clock_, seconds);
  ForceFields& fields = parts_.fields;
  parts_.run("wall/shed", {{"clods", physics.cohesion >= kClodCohesion},
                           {"reach", grip.reach},
                           {"crumbling", grip.crumbling},
                           {"whole_seconds", static_cast<uint>(clock_)}});
  fields.measure_density();
  fields.measure_shortage();
  fields.sum(0);
  parts_.run("wall/rank_surplus", {{"grains", grains}});
  parts_.sorter.select(parts_.pool.room());
  parts_.run("wall/release");

  parts_.compute.clear("starts", fields.cells() * sizeof(uint));
  parts_.run("wall/offer", {{"contact_damping", physics.contact_damping}});
  parts_.run("wall/rank_offers");
  parts_.sorter.select(parts_.pool.room());
  parts_.run("wall/catch", {{"drift", grip.drift}});
  fields.measure_shortage();
  fields.sum(spouts_);
}

void GpuPour::pour(float grains, const SolverStep& step, float elapsed, float seconds) {
  const PourOrder order{
      setting_.physics, setting_.stage.max.y, setting_.share() * grains, elapsed, seconds, clock_};
  const std::vector<float> by_column = ordered_ahead(step.demands, order, demand_grid(box_.x).width);
  std::vector<float> by_spout(spouts_);
  for (int column = 0; column < count_of(by_column); ++column)
    by_spout[column * spouts_ / count_of(by_column)] += by_column[column];
  parts_.compute.upload("ordered_ahead", std::as_bytes(std::span(by_spout)));
  parts_.run("spouts/count_refills", {{"packed_flow", packed_flow(order, spouts_)}});
  parts_.compute.run("spouts/order", kMostSpouts,
                     {{"most_in_air", kMostInAir * grains},
                      {"luck_turns", to_float(std::fmod(clock_ / kLuckSeconds, 4096.0))}});
  parts_.compute.run_counted(
      "spouts/pour", "spout_row", parts_.pool.room(),
      {{"pour_speed", setting_.physics.pour_speed}, {"stratum", poured_stratum(clock_)}});
}

void GpuPour::exchange(float grains, float white_fraction, const SolverStep& step, float elapsed,
                       float seconds) {
  trade(setting_.share() * grains, seconds);
  dune_limit_ = setting_.dune_limit(white_fraction, step.demands);
  if (setting_.share() > 0) pour(grains, step, elapsed, seconds);
}

void GpuPour::advance(float seconds, const std::function<bool()>& interrupted) {
  const Physics& physics = setting_.physics;
  parts_.run("wall/fly", {{"gravity", physics.gravity},
                          {"air_drag", air_drag(physics)},
                          {"turbulence", physics.turbulence},
                          {"gust_phase", gust_phase(clock_)}});
  heap_.update(dune_limit_, seconds, interrupted);
  clock_ += seconds;
}

}  // namespace sandreel::gpu
