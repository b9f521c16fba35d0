#include "pour/setting.hpp"

#include <algorithm>
#include <cmath>

#include "dem/stepping.hpp"
#include "pour/air.hpp"

namespace sandreel {
namespace {

constexpr float kFullHold = 0.15F;  // with less, the picture holds only part of its sand

// So that loose sand soon falls out when the pouring has ended.
constexpr float kLeastSpillGravity = 4;
constexpr float kMostSpillDamping = 300;

// Under a picture that is less white than this, dunes hide nothing, and may be so much higher.
constexpr float kSparsePicture = 0.03F;
constexpr float kEmptyDuneGain = 3.2F;

// A heap bears its own weight, so its grains are stiffer than held ones; and finer grains lie more of them
// deep.
constexpr float kStiffnessGain = 3.2F;
constexpr float kCoarseRadius = 0.0033F;  // heights: finer grains than this are stiffer still
constexpr float kStiffeningRate = 3;      // 1/s: a heap that stiffened suddenly would jump

}  // namespace

Physics held_physics(Physics physics) {
  if (physics.pours()) physics.friction = physics.rolling_friction = 0;
  return physics.simulation == SimulationKind::kSand ? loosened(physics) : physics;
}

void PourSetting::update(const Physics& asked, const GrainScale& scale, const Stage& frame, glm::vec2 box,
                         float effort) {
  // Where the picture is cropped, sand still has to reach all of it.
  stage = {{std::min(frame.min.x, 0.F), frame.min.y}, glm::max(frame.max, box)};
  seen_height = std::min(frame.max.y - frame.min.y, 1.F);
  mean_radius = scale.mean_radius;
  largest_radius = scale.mean_radius * scale.relative(1);
  if (asked.pours()) {
    physics = asked;
    const auto dt = to_float(kReferenceSeconds) / to_float(asked.substeps);
    physics.stiffness = effort * stable_values(held_physics(asked), dt, dt, mean_radius).contact.stiffness;
  } else {
    physics.floor = false;
    physics.gravity = std::max(physics.gravity, kLeastSpillGravity);
    physics.damping = std::min(physics.damping, kMostSpillDamping);
  }
}

float PourSetting::share() const { return std::min(physics.hold / kFullHold, 1.F); }

float PourSetting::dune_limit(float white, std::span<const Demand> demands) const {
  for (const Demand& demand : demands) white = std::max(white, demand.white_fraction);
  const float emptiness = std::max(1 - share() * white / kSparsePicture, 0.F);
  return physics.dune_height * seen_height * mix(1.F, kEmptyDuneGain, emptiness);
}

HeapBed::Change HeapBed::update(const PourSetting& next, bool empty, float seconds) {
  const float fineness = std::max(kCoarseRadius / next.mean_radius, 1.F);
  const float wanted = kStiffnessGain * fineness * fineness * next.physics.stiffness;
  if (next == setting && wanted == stiffness) return {};
  setting = next;
  const auto differs = [](float now, float then) { return std::abs(now - then) > kOtherSize * then; };
  const bool spills = !next.physics.floor || differs(next.mean_radius, mean_radius) ||
                      differs(next.largest_radius, largest_radius);
  if (empty || spills) {
    mean_radius = next.mean_radius;
    largest_radius = next.largest_radius;
  }
  stiffness = empty || spills ? wanted : std::min(wanted, stiffness * std::exp(kStiffeningRate * seconds));
  origin = next.stage.min - glm::vec2(0, depth());
  width = next.stage.max.x - origin.x;
  return {true, spills};
}

HeapBed::Steps HeapBed::steps_for(float seconds) const {
  Physics physics = setting.physics;
  physics.stiffness = stiffness;
  const int count = static_cast<int>(std::ceil(seconds / longest_substep(physics)));
  const float dt = seconds / to_float(count);
  const float drag = air_drag(physics) + kPaneDrag * physics.friction;
  return {count, dt, stable_values(physics, dt, dt, mean_radius).contact, drag, air_drag(physics) / drag};
}

float HeapBed::depth() const { return kFloorDepth * largest_radius; }
float HeapBed::ceiling() const { return setting.stage.max.y + kHeadroom - origin.y; }
float HeapBed::cell() const { return 2 * (1 + kOtherSize) * largest_radius; }
float HeapBed::hardest_landing() const { return kHardestLanding * 2 * mean_radius * std::sqrt(stiffness); }

}  // namespace sandreel
