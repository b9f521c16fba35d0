#include "pour/pour.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "dem/stepping.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr float kFullHold = 0.15F;  // with less, the picture holds only part of its sand

// Below this hold the undersides of the picture crumble, at up to this many heights a second.
constexpr float kCrumblingHold = 0.85F;
constexpr float kFastestCrumbling = 1.2F;
constexpr float kClodCohesion = 30;  // from which sand falls in clods

constexpr float kMostInAir = 2;       // white pictures of sand: without gravity, none would ever leave
constexpr float kOversupply = 1.08F;  // some of what is poured misses
constexpr float kLuckSeconds = 1.3F;  // for which a spout keeps its luck
constexpr double kGustRate = 0.23;    // Hz
constexpr double kStratumRate =
    0.4;  // heights of birthplace for each second, so that the tint changes slowly

// So that loose sand soon falls out when the pouring has ended.
constexpr float kLeastSpillGravity = 4;
constexpr float kMostSpillDamping = 300;

// Under a picture that is less white than this, dunes hide nothing, and may be so much higher.
constexpr float kSparsePicture = 0.03F;
constexpr float kEmptyDuneGain = 3.2F;
constexpr float kOverflow = 1.4F;  // over the dunes' limit: higher up, sand falls behind the heap

// A heap bears its own weight, so its grains are stiffer than held ones; and finer grains lie more of them
// deep.
constexpr float kStiffnessGain = 3.2F;
constexpr float kCoarseRadius = 0.0033F;  // heights: finer grains than this are stiffer still
constexpr float kStiffeningRate = 3;      // 1/s: a heap that stiffened suddenly would jump

constexpr float kFloorDepth = 3.2F;      // largest radii below the frame, so that grains drain unseen
constexpr float kHardestLanding = 0.2F;  // over the speed of sound in the heap
constexpr float kPaneDrag = 5;           // 1/s, for a friction of 1
constexpr float kHeapTopSpeed = 8;       // heights/s
constexpr float kHatchSpacing = 0.44F;   // heights

/// For each spout, the grains that have to leave in this update to be in their place when they are due.
std::vector<float> ordered_ahead(std::span<const Demand> demands, const Pouring& pour, float elapsed) {
  std::vector<float> ordered(pour.spouts);
  for (const Demand& demand : demands) {
    const Grid& amount = *demand.amount;
    for (int y = 0; y < amount.height(); ++y) {
      const float drop = pour.stage_max.y - to_float(y) / to_float(amount.height());
      const float fall =
          2 * drop / (pour.speed + std::sqrt(pour.speed * pour.speed + 2 * pour.gravity * drop));
      // The sand of a row leaves over the length of a frame, or a stream would come in pulses.
      const float first = demand.due - std::min(fall, kLongestPourLead) - elapsed;
      if (first >= pour.seconds) break;
      const float last = first + to_float(kReferenceSeconds);
      const float part = (std::min(last, pour.seconds) - std::max(first, 0.F)) / (last - first);
      if (part <= 0) continue;
      const float grains = kOversupply * part * pour.grains / to_float(amount.size().area());
      for (int x = 0; x < amount.width(); ++x)
        ordered[x * pour.spouts / amount.width()] += grains * amount.row(y)[x];
    }
  }
  return ordered;
}

}  // namespace

Physics held_physics(Physics physics) {
  if (physics.pours()) physics.friction = physics.rolling_friction = 0;
  return physics.simulation == SimulationKind::kSand ? loosened(physics) : physics;
}

Pour::Pour(PourBackend& backend, glm::vec2 box) : backend_(backend) {
  pour_.box = box;
  pour_.spouts = std::min(demand_grid(box.x).width, kMostSpouts);
}

void Pour::begin_step(const Physics& asked, const GrainScale& scale, const Stage& frame, float effort,
                      float seconds) {
  Conditions next{asked.pours() ? asked : now_.physics, frame, scale.mean_radius, scale.largest_radius()};
  Physics& physics = next.physics;
  if (asked.pours()) {
    const auto dt = to_float(kReferenceSeconds) / to_float(asked.substeps);
    physics.stiffness =
        effort * stable_values(held_physics(asked), dt, dt, scale.mean_radius).contact.stiffness;
  } else {
    physics.floor = false;
    physics.gravity = std::max(physics.gravity, kLeastSpillGravity);
    physics.damping = std::min(physics.damping, kMostSpillDamping);
  }
  // Where the picture is cropped, sand still has to reach all of it.
  pour_.stage_min = {std::min(frame.min.x, 0.F), frame.min.y};
  pour_.stage_max = glm::max(frame.max, pour_.box);
  pour_.pouring = asked.pours() ? 1 : 0;
  pour_.has_floor = physics.floor ? 1 : 0;
  pour_.mean_radius = scale.mean_radius;
  pour_.size_spread = scale.spread;
  pour_.gravity = physics.gravity;
  pour_.air_drag = physics.damping / 150;  // most of the damping is the wind's grip on the sand that is held
  pour_.turbulence = physics.turbulence;
  pour_.speed = physics.pour_speed;
  pour_.contact_damping = physics.contact_damping;
  pour_.clods = physics.cohesion >= kClodCohesion ? 1 : 0;
  pour_.reach = kHoldReach * mix(0.4F, 1.F, physics.hold);
  const HeapChange change = fit_heap(next, seconds);
  backend_.begin_step(pour_, change);
}

HeapChange Pour::fit_heap(const Conditions& next, float seconds) {
  const float fineness = std::max(kCoarseRadius / next.mean_radius, 1.F);
  const float stiffness = kStiffnessGain * fineness * fineness * next.physics.stiffness;
  if (next == now_ && stiffness == heap_stiffness_) return HeapChange::kNone;
  now_ = next;
  const auto differs = [](float now, float then) { return std::abs(now - then) > kOtherSize * then; };
  const bool spills = !next.physics.floor || differs(2 * next.mean_radius, pour_.heap_diameter) ||
                      differs(next.largest_radius, pour_.heap_largest_radius);
  if (spills || backend_.heap_empty()) {
    pour_.heap_diameter = 2 * next.mean_radius;
    pour_.heap_largest_radius = next.largest_radius;
    heap_stiffness_ = stiffness;
  }
  heap_stiffness_ = std::min(stiffness, heap_stiffness_ * std::exp(kStiffeningRate * seconds));
  pour_.heap_cell = 2 * (1 + kOtherSize) * pour_.heap_largest_radius;
  pour_.floor_origin = pour_.stage_min - glm::vec2(0, kFloorDepth * pour_.heap_largest_radius);
  pour_.floor_width = pour_.stage_max.x - pour_.floor_origin.x;
  pour_.highest_heap = kFloorDepth * pour_.heap_largest_radius + kOverflow * dune_limit(0, {});
  pour_.hatches = std::clamp(round_to_int(pour_.floor_width / kHatchSpacing), 1, kMostHatches);
  pour_.hardest_landing = kHardestLanding * pour_.heap_diameter * std::sqrt(heap_stiffness_);
  return spills ? HeapChange::kSpills : HeapChange::kWakes;
}

/// The part of its sand that the picture holds.
float Pour::share() const { return std::min(now_.physics.hold / kFullHold, 1.F); }

/// The height of dunes above the frame's bottom, under a picture that is so `white`.
float Pour::dune_limit(float white, std::span<const Demand> demands) const {
  for (const Demand& demand : demands) white = std::max(white, demand.white_fraction);
  const float emptiness = std::max(1 - share() * white / kSparsePicture, 0.F);
  const float seen_height = std::min(now_.frame.max.y - now_.frame.min.y, 1.F);
  return now_.physics.dune_height * seen_height * mix(1.F, kEmptyDuneGain, emptiness);
}

void Pour::begin_update(float grains, float seconds) {
  const float slack = std::max(1 - now_.physics.hold / kCrumblingHold, 0.F);
  pour_.seconds = seconds;
  pour_.grains = share() * grains;
  pour_.most_in_air = kMostInAir * grains;
  pour_.packed_flow = pour_.grains / to_float(pour_.spouts) * pour_.speed * seconds;
  pour_.crumbling = kFastestCrumbling * slack * slack * seconds / kUndersideDepth;
  // The clock is wrapped, since a float could not hold it for long.
  pour_.tick = static_cast<uint>(static_cast<std::uint64_t>(clock_ * 1e4));
  pour_.whole_seconds = static_cast<uint>(clock_);
  pour_.luck_turn = static_cast<uint>(clock_ / kLuckSeconds);
  pour_.luck_phase = to_float(std::fmod(clock_ / kLuckSeconds, 1.0));
  pour_.gust_phase = to_float(std::fmod(kGustRate * clock_, 1.0));
  pour_.stratum = to_float(std::fmod(kStratumRate * clock_, 100.0));
  pour_.bed_drift = to_float(std::fmod(0.03 * clock_, 2.0));
  backend_.begin_update(pour_);
}

void Pour::exchange(std::span<const Demand> demands, float elapsed) {
  backend_.shed();
  dune_limit_ = dune_limit(backend_.measure_shortage(), demands);
  backend_.release_surplus();
  backend_.catch_falling();
  if (share() > 0) backend_.pour(ordered_ahead(demands, pour_, elapsed));
}

HeapSteps Pour::heap_steps() const {
  Physics physics = now_.physics;
  physics.stiffness = heap_stiffness_;
  const int count = static_cast<int>(std::ceil(pour_.seconds / longest_substep(physics)));
  const float dt = pour_.seconds / to_float(count);
  const glm::vec2 box(pour_.floor_width, pour_.stage_max.y + kHeadroom - pour_.floor_origin.y);
  Forces forces = forces_for(physics, stable_values(physics, dt, dt, pour_.heap_diameter / 2).contact, box);
  forces.damping = pour_.air_drag + kPaneDrag * physics.friction;
  forces.top_speed = kHeapTopSpeed;
  return {forces, count, dt, pour_.air_drag / forces.damping};
}

void Pour::advance(const Interrupted& interrupted) {
  backend_.fly();
  if (now_.physics.floor) {
    const float depth = kFloorDepth * pour_.heap_largest_radius;
    backend_.drain(depth + dune_limit_);
    backend_.move_heap(heap_steps(), interrupted);
    backend_.land(depth + kOverflow * dune_limit_);
  }
  backend_.end_update();
  clock_ += pour_.seconds;
}

}  // namespace sandreel
