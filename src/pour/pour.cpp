#include "pour/pour.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>

#include "dem/stepping.hpp"
#include "field/stencils.hpp"
#include "population/colouring.hpp"

namespace sandreel {
namespace {

constexpr float kLeastShortfall = 0.004F;  // of the wanted number: less is not refilled
constexpr float kMostInAir = 2;            // white pictures of sand: without gravity, none would ever leave
constexpr float kFullHold = 0.15F;         // with less, the picture holds only part of its sand

// So that loose sand soon falls out when the pouring has ended.
constexpr float kLeastSpillGravity = 4;
constexpr float kMostSpillDamping = 300;

// Under a picture that is less white than this, dunes hide nothing, and may be so much higher.
constexpr float kSparsePicture = 0.03F;
constexpr float kEmptyDuneGain = 3.2F;

}  // namespace

Physics held_physics(Physics physics) {
  if (physics.pours()) physics.friction = physics.rolling_friction = 0;
  return physics.simulation == SimulationKind::kSand ? loosened(physics) : physics;
}

void Pour::begin_step(const Physics& physics, const GrainScale& scale, const Stage& stage, float effort,
                      float seconds) {
  // Where the picture is cropped, sand still has to reach all of it.
  stage_ = {{std::min(stage.min.x, 0.F), stage.min.y}, glm::max(stage.max, box_)};
  seen_height_ = std::min(stage.max.y - stage.min.y, 1.F);
  if (physics.pours()) {
    physics_ = physics;
    const auto dt = to_float(kReferenceSeconds) / to_float(physics.substeps);
    physics_.stiffness =
        effort * stable_values(held_physics(physics), dt, dt, scale.mean_radius).contact.stiffness;
  } else {
    physics_.floor = false;
    physics_.gravity = std::max(physics_.gravity, kLeastSpillGravity);
    physics_.damping = std::min(physics_.damping, kMostSpillDamping);
  }
  // A grain goes only when a whole step has shown it outside the frame.
  const float bottom = std::min(stage_.min.y, 0.F);
  counts_.gone += std::ssize(air_);
  std::erase_if(air_, [&](const AirGrain& grain) {
    return grain.position.y + grain.radius < (grain.flight < Flight::kKnocked ? bottom : stage_.min.y);
  });
  counts_.gone -= std::ssize(air_);
  for (AirGrain& grain : air_) {
    grain.start_at(grain.position, grain.radius);
    if (physics.pours() && grain.flight != Flight::kSpilled)
      grain.radius = scale.mean_radius * scale.relative(grain.size);
  }
  heap_.begin_step({physics_, stage_, scale.mean_radius, scale.mean_radius * scale.relative(1)}, seconds,
                   air_);
}

void Pour::exchange(float grains, std::span<const Demand> demands, float elapsed, float seconds,
                    const HeldSand& held) {
  const float share = std::min(physics_.hold / kFullHold, 1.F);
  float white = stencils().sum(held.target.cover) / to_float(held.target.cover.size().area());
  const float wanted = share * grains * white;
  wall_.exchange(round_to_int(wanted), physics_, clock_, seconds, held, air_);

  for (const Demand& demand : demands) white = std::max(white, demand.white_fraction);
  emptiness_ = std::max(1 - share * white / kSparsePicture, 0.F);
  if (share == 0 || to_float(air_.size()) > kMostInAir * grains) return;
  const PourOrder order{physics_, stage_.max.y, share * grains, elapsed, seconds, clock_};
  spouts_.order_ahead(demands, order);
  if (const float shortfall = wanted - to_float(held.population.active_count());
      shortfall > std::max(kLeastShortfall * wanted, 1.F))
    spouts_.order_refill(shortfall, held.density.shortage(), air_, order);
  counts_.came_in -= std::ssize(air_);
  spouts_.pour(order, held.scale, held.population, air_);
  counts_.came_in += std::ssize(air_);
}

void Pour::advance(float seconds, const std::function<bool()>& interrupted) {
  fly(air_, physics_, stage_, clock_, seconds);
  heap_.update(physics_.dune_height * seen_height_ * mix(1, kEmptyDuneGain, emptiness_), seconds, interrupted,
               air_);
  std::erase_if(air_, [](const AirGrain& grain) { return grain.flight == Flight::kEnded; });
  clock_ += seconds;
}

void Pour::read(Colouring colouring, std::span<Particle> particles) const {
  const int in_air = count_of(air_);
  assert(count_of(particles) == in_air + heap_.size());
  const auto read = [&](int k, const AirGrain& grain, Layer layer) {
    describe(grain, grain.position, grain.velocity, grain.radius, colouring, particles[k]);
    particles[k].layer = layer;
    particles[k].opacity = 1;
  };
  parallel_for(in_air, kMinScannedPiece, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) read(k, air_[k], air_[k].poured() ? Layer::kPoured : Layer::kFalling);
  });
  parallel_for(heap_.size(), kMinScannedPiece, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) read(in_air + k, heap_.grain(k), Layer::kHeaped);
  });
}

PourCounts Pour::counts() const {
  return {counts_.came_in, counts_.gone, count_of(air_), heap_.size(), heap_.awake()};
}

bool Pour::at_rest() const { return air_.empty() && !heap_.awake(); }

}  // namespace sandreel
