#include "pour/pour.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <tuple>
#include <utility>
#include <vector>

#include "dem/stepping.hpp"
#include "pour/edges.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr float kFullHold = 0.15F;  // with less, the picture holds only part of its sand

// Below this hold the undersides of the picture crumble, at up to this many heights a second.
constexpr float kCrumblingHold = 0.85F;
constexpr float kFastestCrumbling = 1.2F;
constexpr float kClodCohesion = 30;  // from which sand falls in clods

constexpr float kMostInAir = 2;       // white pictures of sand: without gravity, none would ever leave
constexpr float kMostDyedInAir = 3;   // a cut has two pictures in the air
constexpr float kOversupply = 1.08F;  // some of what is poured misses
constexpr float kLuckSeconds = 1.3F;  // for which a spout keeps its luck
constexpr double kGustRate = 0.23;    // Hz
constexpr double kStratumRate =
    0.4;  // heights of birthplace for each second, so that the tint changes slowly

// So that loose sand soon falls out when the pouring has ended.
constexpr float kLeastSpillGravity = 4;
constexpr float kMostSpillDamping = 300;

// In a closing's fall, in units of its flight. The clumps with the most drag just cover the drop.
constexpr float kFallGain = 3.2F;
constexpr float kFallDrag = 0.8F;

// Under a picture that is less white than this, dunes hide nothing. They may then be so much higher, and more
// of the sand lands.
constexpr float kSparsePicture = 0.03F;
constexpr float kEmptyDuneGain = 2.6F;
constexpr float kLandingShare = 0.22F;
constexpr float kEmptyLandingShare = 0.9F;
constexpr float kDuneSpacing = 2.5F;  // over their height

constexpr float kLongestFeeding = 3;  // seconds after the last change, so that a still picture comes to rest

constexpr float kAvalancheLead = 0.09F;      // seconds: the old picture is already falling when a cut comes
constexpr double kDuneColourSeconds = 0.22;  // for which they are fed with one colour

// A thawed heap bears its own weight, so its grains are stiffer than held ones; and finer grains lie more of
// them deep. The skin of a frozen one is always as many deep.
constexpr float kThawedStiffness = 3.2F;
constexpr float kSkinStiffness = 1;
constexpr float kCoarseRadius = 0.0033F;  // heights: finer grains than this are stiffer still
constexpr float kStiffeningRate = 6;      // 1/s: a heap that stiffened suddenly would jump

constexpr float kLeastFreezingFriction = 0.3F;  // smoother grains flow at any depth

constexpr float kFloorDepth = 3.2F;      // largest radii below the frame, so that grains leave unseen
constexpr float kHardestLanding = 0.2F;  // over the speed of sound in the heap
constexpr float kLeastHeapDrag = 0.5F;   // 1/s
constexpr float kHeapTopSpeed = 8;       // heights/s

/// The parameters that decide how a heap lies.
auto material_of(const Physics& physics) {
  return std::tuple(physics.stiffness, physics.substeps, physics.safe_steps, physics.damping,
                    physics.contact_law, physics.contact_damping, physics.friction, physics.rolling_friction,
                    physics.cohesion, physics.gravity);
}

/// For each spout, the grains that have to leave in this update to be in their place when they are due.
std::vector<float> ordered_ahead(std::span<const Demand> demands, const Pouring& pour, float elapsed) {
  std::vector<float> by_column(demand_grid(pour.box.x).width);
  for (const Demand& demand : demands) {
    const Grid& amount = *demand.amount;
    for (int y = 0; y < amount.height(); ++y) {
      const float drop = pour.stage_max.y - to_float(y) / to_float(amount.height());
      const float fall = fall_seconds(pour.speed, pour.gravity, drop);
      // The sand of a row leaves over the length of a frame, or a stream would come in pulses.
      const float first = demand.due - std::min(fall, kLongestPourLead) - elapsed;
      if (first >= pour.seconds) break;
      const float last = first + to_float(kReferenceSeconds);
      const float part = (std::min(last, pour.seconds) - std::max(first, 0.F)) / (last - first);
      if (part <= 0) continue;
      const float grains = kOversupply * part * pour.grains / to_float(amount.size().area());
      assert(amount.width() == count_of(by_column));
      for (int x = 0; x < amount.width(); ++x) by_column[x] += grains * amount.row(y)[x];
    }
  }
  std::vector<float> ordered(pour.spouts);
  for (int x = 0; x < count_of(by_column); ++x)
    ordered[x * pour.spouts / count_of(by_column)] += by_column[x];
  return ordered;
}

/// One of the colours that the horizon has sand of, by a `key`; or 0.
uint some_colour_of(const Horizon& horizon, uint key) {
  constexpr uint kTries = 400;
  const Size size = horizon.colours->size;
  for (uint attempt = 0; attempt < kTries; ++attempt) {
    const vec2 at(hash_unit(key, 2 * attempt), hash_unit(key, 2 * attempt + 1));
    if (horizon.target->cover.sample({at.x, 1 - at.y}, vec2(1)) < 1) continue;
    const glm::ivec2 pixel(at * vec2(size.width, size.height));
    return horizon.colours->row(pixel.y)[pixel.x];
  }
  return 0;
}

}  // namespace

Physics held_physics(Physics physics) {
  if (physics.pours()) physics.friction = physics.rolling_friction = 0;
  return physics.simulation == SimulationKind::kSand ? loosened(physics) : physics;
}

Pour::Pour(PourBackend& backend, glm::vec2 box) : backend_(backend) {
  pour_.box = box;
  pour_.thaw_reach = -1;
  pour_.spouts = std::min(demand_grid(box.x).width, kMostSpouts);
}

void Pour::begin_step(const Physics& asked, const GrainScale& scale, const Stage& frame, const Sweep* sweep,
                      bool still, float seconds) {
  Conditions next{asked.pours() ? asked : now_.physics, frame, scale.mean_radius, scale.largest_radius()};
  Physics& physics = next.physics;
  if (asked.pours()) {
    const auto dt = to_float(kReferenceSeconds) / to_float(asked.substeps);
    Physics held = held_physics(asked);
    held.safe_steps = true;
    physics.stiffness = stable_values(held, dt, dt, scale.mean_radius).contact.stiffness;
  } else {
    physics.floor = false;
    physics.gravity = std::max(physics.gravity, kLeastSpillGravity);
    physics.damping = std::min(physics.damping, kMostSpillDamping);
  }
  // Where the picture is cropped, sand still has to reach all of it.
  pour_.stage_min = {std::min(frame.min.x, 0.F), frame.min.y};
  pour_.stage_max = glm::max(frame.max, pour_.box);
  pour_.fraying = fray_depths(frame);
  pour_.moving = still ? 0 : 1;
  pour_.pouring = asked.pours() ? 1 : 0;
  pour_.dyes = asked.dyes() ? 1 : 0;
  if (!asked.dyes()) {
    pour_.dune_colour = 0;
    foreseen_ = false;
  }
  pour_.has_floor = physics.floor ? 1 : 0;
  pour_.mean_radius = scale.mean_radius;
  pour_.size_spread = scale.spread;
  pour_.gravity = physics.gravity;
  pour_.air_drag = physics.damping / 150;  // most of the damping is the wind's grip on the sand that is held
  pour_.sweep = sweep != nullptr ? *sweep : Sweep{};
  if (pour_.sweep.kind == kFallSweep) {
    pour_.gravity = kFallGain * pour_.sweep.speed / pour_.sweep.flight;
    pour_.air_drag = kFallDrag / pour_.sweep.flight;
  }
  pour_.turbulence = physics.turbulence;
  pour_.speed = physics.pour_speed;
  pour_.contact_damping = physics.contact_damping;
  pour_.clods = physics.cohesion >= kClodCohesion ? 1 : 0;
  pour_.sticky = physics.cohesion > 0 ? 1 : 0;
  pour_.reach = kHoldReach * mix(0.4F, 1.F, physics.hold);
  if (material_of(std::exchange(asked_, asked)) != material_of(asked)) thaw_due_ = true;
  still_seconds_ = still && next == now_ ? still_seconds_ + seconds : 0;
  const HeapChange change = fit_heap(next, seconds);
  backend_.begin_step(pour_, change);
}

HeapChange Pour::fit_heap(const Conditions& next, float seconds) {
  thawed_seconds_ = std::max(thawed_seconds_ - seconds, 0.F);
  const float fineness = std::max(kCoarseRadius / next.mean_radius, 1.F);
  pour_.freezes = next.physics.friction >= kLeastFreezingFriction ? 1 : 0;
  const float gain =
      pour_.freezes == 0 || thaw_due_ || thawed_seconds_ > 0 ? kThawedStiffness * fineness : kSkinStiffness;
  const float stiffness = gain * fineness * next.physics.stiffness;
  if (next == now_ && stiffness == heap_stiffness_ && !thaw_due_) return HeapChange::kNone;
  const bool reframed = std::exchange(now_, next).frame != next.frame;
  const auto differs = [](float now, float then) { return std::abs(now - then) > kOtherSize * then; };
  const bool spills = !next.physics.floor || differs(2 * next.mean_radius, pour_.heap_diameter) ||
                      differs(next.largest_radius, pour_.heap_largest_radius);
  if (spills || backend_.heap_empty()) {
    pour_.heap_diameter = 2 * next.mean_radius;
    pour_.heap_largest_radius = next.largest_radius;
    heap_stiffness_ = stiffness;
  }
  heap_stiffness_ = std::min(stiffness, heap_stiffness_ * std::exp(kStiffeningRate * seconds));
  pour_.hardest_landing = kHardestLanding * pour_.heap_diameter * std::sqrt(heap_stiffness_);
  pour_.heap_cell = 2 * (1 + kOtherSize) * pour_.heap_largest_radius;
  pour_.floor_depth = kFloorDepth * pour_.heap_largest_radius;
  pour_.floor_origin = pour_.stage_min - glm::vec2(0, pour_.floor_depth);
  pour_.floor_width = pour_.stage_max.x - pour_.floor_origin.x;
  pour_.columns = std::max(static_cast<int>(pour_.floor_width / pour_.heap_cell), 1);
  pour_.dune_height = next.physics.dune_height * std::min(next.frame.max.y - next.frame.min.y, 1.F);
  pour_.dunes = std::clamp(round_to_int(pour_.floor_width / (kDuneSpacing * pour_.dune_height)), 1,
                           std::min(kMostDunes, pour_.columns));
  pour_.highest_heap = pour_.floor_depth + kHighestPeak * kEmptyDuneGain * pour_.dune_height;
  if (reframed || (thaw_due_ && heap_stiffness_ == stiffness)) {
    thaw(0, pour_.floor_width);
    thaw_due_ = false;
  }
  return spills ? HeapChange::kSpills : HeapChange::kWakes;
}

/// Between two places along the floor.
void Pour::thaw(float from, float to) {
  if (pour_.thaw_reach >= 0) {
    from = std::min(from, pour_.thaw_centre - pour_.thaw_reach);
    to = std::max(to, pour_.thaw_centre + pour_.thaw_reach);
  }
  pour_.thaw_centre = (from + to) / 2;
  pour_.thaw_reach = (to - from) / 2;
  thawed_seconds_ = (kThawMargin + pour_.highest_heap) / kFreezingSpeed;
}

void Pour::thaw_under(const Blow& blow) {
  const glm::vec2 at = blow.centre - pour_.floor_origin;
  const float reach = reach_of(blow) + kBurialDepth * pour_.heap_diameter;
  if (blow.cause != kBeatCause && at.y - reach < pour_.highest_heap) thaw(at.x - reach, at.x + reach);
}

/// The part of its sand that the picture holds.
float Pour::share() const { return std::min(now_.physics.hold / kFullHold, 1.F); }

/// Under a picture that is so `white`.
void Pour::fit_dunes(float white, std::span<const Demand> demands) {
  for (const Demand& demand : demands) white = std::max(white, demand.white_fraction);
  const float emptiness = std::max(1 - share() * white / kSparsePicture, 0.F);
  pour_.dune_gain = mix(1.F, kEmptyDuneGain, emptiness);
  pour_.landing_share = mix(kLandingShare, kEmptyLandingShare, emptiness);
  pour_.feeding = white > 0 && pour_.sweep.kind == kNoSweep && (pour_.dyes == 0 || pour_.dune_colour != 0) &&
                          still_seconds_ < kLongestFeeding && now_.physics.floor &&
                          pour_.gravity >= kWeightless
                      ? 1
                      : 0;
}

void Pour::begin_update(float grains, float seconds) {
  const float slack = std::max(1 - now_.physics.hold / kCrumblingHold, 0.F);
  pour_.seconds = seconds;
  pour_.sweep.ahead = std::max(pour_.sweep.ahead - seconds, 0.F);
  pour_.grains = share() * grains;
  pour_.most_in_air = (pour_.dyes != 0 ? kMostDyedInAir : kMostInAir) * grains;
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
  pour_.flow_time = to_float(std::fmod(clock_, 1000.0));
  backend_.set_rules(pour_);
}

void Pour::exchange(std::span<const Demand> demands, float elapsed) {
  backend_.shed();
  fit_dunes(backend_.measure_shortage(), demands);
  backend_.set_rules(pour_);
  // Dyed sand is traded at the end of the step, and its spouts only feed the dunes.
  if (pour_.dyes == 0 || share() < 1) backend_.release_surplus();
  if (pour_.dyes == 0) backend_.catch_falling();
  if (share() > 0 && replenishes()) backend_.pour(ordered_ahead(demands, pour_, elapsed));
}

HeapSteps Pour::heap_steps(Ball* ball) const {
  Physics physics = now_.physics;
  physics.stiffness = heap_stiffness_;
  const int count = static_cast<int>(std::ceil(pour_.seconds / longest_substep(physics)));
  const float dt = pour_.seconds / to_float(count);
  // It then goes as far beyond its limit as the held grains do beyond theirs.
  if (!physics.safe_steps) physics.stiffness *= asked_.stiffness / now_.physics.stiffness;
  const glm::vec2 box(pour_.floor_width, pour_.stage_max.y + kHeadroom - pour_.floor_origin.y);
  Forces forces = forces_for(physics, stable_values(physics, dt, dt, pour_.heap_diameter / 2).contact, box);
  forces.damping = std::max(pour_.air_drag, kLeastHeapDrag);
  forces.top_speed = kHeapTopSpeed;
  return {forces, count, dt, ball};
}

void Pour::advance(Ball* ball, const Interrupted& interrupted) {
  backend_.fly();
  if (now_.physics.floor) {
    backend_.settle_heap();
    backend_.move_heap(heap_steps(ball), interrupted);
    backend_.land();
  }
  pour_.thaw_reach = -1;
  clock_ += pour_.seconds;
}

void Pour::dye(const Horizon& horizon, std::span<const Stamp> stamps, float seconds) {
  const Size pixels = horizon.colours->size;
  const bool afresh = !std::exchange(foreseen_, true) || horizon.afresh;
  std::vector<Stamp> cleared(stamps.begin(), stamps.end());
  for (const glm::vec3& clod : horizon.clods) cleared.push_back({vec2(clod), clod.z});
  if (afresh || horizon.lead > 0 || !stamps.empty()) still_seconds_ = 0;
  backend_.dye({.pixels_per_height = vec2(pixels.width, pixels.height) / pour_.box,
                .seconds = seconds,
                .skipped = horizon.skipped,
                .lead = horizon.lead,
                .head_start = horizon.cut ? kAvalancheLead : 0,
                .afresh = afresh ? 1 : 0,
                .settled = still_seconds_ > kLongestFeeding || !replenishes() ? 1 : 0,
                .pouring = share() == 1 && replenishes() ? 1 : 0},
               horizon, cleared);
  pour_.dune_colour = some_colour_of(horizon, static_cast<uint>(clock_ / kDuneColourSeconds));
}

}  // namespace sandreel
