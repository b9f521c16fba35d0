#include "gpu/gpu_pour.hpp"

#include <algorithm>
#include <utility>

namespace sandreel::gpu {
namespace {

// As in spouts.comp.
constexpr int kAllSpouts = kMostSpouts + kMostDunes;
constexpr std::size_t kSpoutBytes = 16 + sizeof(Stream);
static_assert(kAllSpouts == kGroupSize);

// The hardest landing moves a grain by a tenth of a diameter in a substep.
constexpr int kHeapSubstepsPerSort = 5;
constexpr float kHeapSkin = 0.35F;

}  // namespace

void GpuPour::begin_step(const Pouring& pour, HeapChange change) {
  Compute& compute = parts_.compute;
  const bool floor_moved = pour.floor_origin != pour_.floor_origin || pour.floor_width != pour_.floor_width;
  set_rules(pour);
  steps_since_pouring_ = pour.pouring != 0 ? 0 : steps_since_pouring_ + 1;
  if (change == HeapChange::kNone) return;
  const bool first = heap_grid_ == glm::ivec2(0);  // any heap is then one that another solver left
  if (first) compute.clear("spout_row", sizeof(glm::ivec4) + kAllSpouts * kSpoutBytes);
  constexpr float kSpareRows = 8;
  const glm::ivec2 grid(pour.columns, pour.highest_heap / pour.heap_cell + kSpareRows);
  if (std::exchange(heap_grid_, grid).x != grid.x)
    compute.clear("range", sizeof(Bed) + grid.x * sizeof(HeapColumn));
  compute.set({{"heap_grid", grid}});
  parts_.run("heap/refit",
             {{"spilling_all", change == HeapChange::kSpills && !first}, {"floor_moved", floor_moved}});
  compute.run("heap/wake_or_sleep", 1, {{"checking_rest", false}});
}

bool GpuPour::emptied() const {
  const Counts& counts = parts_.pool.counts();
  return steps_since_pouring_ > Pool::kLag + 1 && counts.in_air + counts.heaped == 0;
}

void GpuPour::set_rules(const Pouring& pour) {
  pour_ = pour;
  parts_.compute.give("pour", pour);
}

float GpuPour::measure_shortage() {
  parts_.fields.measure_density();
  parts_.fields.measure_shortage();
  parts_.fields.sum(0);
  return parts_.fields.white_fraction();
}

void GpuPour::release_surplus() {
  parts_.run("trade/rank_surplus");
  parts_.sorter.select(parts_.pool.room());
  parts_.run("trade/release");
}

void GpuPour::catch_falling() {
  parts_.compute.clear("starts", parts_.fields.cells() * sizeof(uint));
  parts_.run("trade/offer");
  parts_.run("trade/rank_offers");
  parts_.sorter.select(parts_.pool.room());
  parts_.run("trade/catch");
  parts_.fields.measure_shortage();
  parts_.fields.sum(pour_.spouts);
}

void GpuPour::pour(std::span<const float> ordered_ahead) {
  parts_.compute.upload("ordered_ahead", std::as_bytes(ordered_ahead));
  parts_.run("spouts/count_refills");
  parts_.compute.run("spouts/order", kAllSpouts);
  parts_.compute.run_counted("spouts/pour", "spout_row", parts_.pool.room());
}

void GpuPour::settle_heap() {
  parts_.run("heap/weigh");
  parts_.compute.run("heap/survey", pour_.columns);
  parts_.compute.run("heap/freeze", pour_.columns);
  since_check_ += pour_.seconds;
  const bool checking_rest = since_check_ >= kRestSeconds;
  if (checking_rest) since_check_ = 0;
  parts_.run("heap/settle", {{"checking_rest", checking_rest}});
  parts_.compute.run("heap/wake_or_sleep", 1);
}

void GpuPour::move_heap(const HeapSteps& steps, const Interrupted& interrupted) {
  if (steps.ball != nullptr) parts_.compute.run("heap/wake", 1);
  parts_.motion.collide(steps.forces,
                        {1 << kHeapedState, pour_.floor_origin, pour_.heap_cell / 2, steps.dt, steps.count,
                         false, kHeapSkin, kHeapSubstepsPerSort, steps.ball},
                        interrupted);
}

void GpuPour::land() {
  constexpr int kGuardLanes = 3;
  const float lane_width = 2 * (1 - kLandingOverlap) * pour_.heap_largest_radius;
  const int lanes = std::max(static_cast<int>(pour_.floor_width / lane_width), 1) + 1;
  parts_.sorter.prepare(heap_grid_.x * heap_grid_.y + lanes + kGuardLanes);
  parts_.run("heap/bin", {{"lanes", lanes}});
  parts_.sorter.sort();
  parts_.sorter.run_sorted("heap/land");
}

void GpuPour::dye(const Dyeing& dyeing, const Horizon& horizon, std::span<const Stamp> stamps) {
  Compute& compute = parts_.compute;
  const int cells = parts_.fields.cells();
  compute.give("dyeing", dyeing);
  compute.upload("picture", std::as_bytes(std::span(horizon.colours->pixels)));
  compute.set({{"picture_size", to_vector(horizon.colours->size)}});
  for (const char* name : {"foreseen", "going"}) compute.clear(name, cells * sizeof(int));
  parts_.fields.set_coming(*horizon.target, stamps);
  parts_.fields.set_flow(horizon.onward);
  parts_.run("dye/foresee_held");
  parts_.run("trade/splat_due");
  parts_.run("trade/let_go_due");
  parts_.fields.set_flow(horizon.advance);
  parts_.run("dye/foresee_poured");
  parts_.run("dye/settle");
  if (dyeing.pouring == 0) return;
  parts_.sorter.prepare(cells);
  compute.run("dye/tally_births", cells);
  parts_.sorter.scan();
  compute.run("population/place_births", cells);
  compute.run("population/count_births", 1, {{"poured", true}});
  parts_.sorter.run_sorted("dye/pour");
}

NearGrid GpuPour::grid_for_all() const {
  const float cell = 2 * (1 + kOtherSize) * full_radius(pour_, 1);
  const glm::vec2 origin = glm::min(pour_.stage_min, 0.F) - 2 * cell;
  return {origin, pour_.stage_max - origin, cell};
}

}  // namespace sandreel::gpu
