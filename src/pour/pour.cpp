#include "pour/pour.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>
#include <utility>

#include "field/stencils.hpp"
#include "population/colouring.hpp"

namespace sandreel {

void Pour::restore(std::span<const Particle> particles, const Population& population) {
  for (const Particle& particle : particles) {
    AirGrain grain{population.identity_of(particle), particle.position, particle.velocity, particle.radius};
    grain.flight = particle.layer == Layer::kPoured ? Flight::kAhead : Flight::kLetGo;
    (particle.layer == Layer::kHeaped ? to_heap_ : air_).push_back(grain);
  }
  counts_.came_in += std::ssize(particles);
}

void Pour::begin_step(const Physics& physics, const GrainScale& scale, const Stage& stage, float effort,
                      float seconds) {
  setting_.update(physics, scale, stage, box_, effort);
  // A grain goes only when a whole step has shown it outside the frame.
  const glm::vec2 bottoms = setting_.bottoms();
  counts_.gone += std::ssize(air_);
  std::erase_if(air_, [&](const AirGrain& grain) {
    return grain.position.y + grain.radius < (grain.flight < Flight::kKnocked ? bottoms.x : bottoms.y);
  });
  counts_.gone -= std::ssize(air_);
  for (AirGrain& grain : air_) {
    grain.start_at(grain.position, grain.radius);
    if (physics.pours() && grain.flight != Flight::kSpilled)
      grain.radius = scale.mean_radius * scale.relative(grain.size);
  }
  heap_.begin_step(setting_, seconds, air_);
  heap_.restore(std::exchange(to_heap_, {}), air_);
}

void Pour::exchange(float grains, std::span<const Demand> demands, float elapsed, float seconds,
                    const HeldSand& held) {
  const float share = setting_.share();
  const float white = stencils().sum(held.target.cover) / to_float(held.target.cover.size().area());
  const float wanted = share * grains * white;
  wall_.exchange(round_to_int(wanted), setting_.physics, clock_, seconds, held, air_);

  dune_limit_ = setting_.dune_limit(white, demands);
  if (share == 0 || to_float(air_.size()) > kMostInAir * grains) return;
  const PourOrder order{setting_.physics, setting_.stage.max.y, share * grains, elapsed, seconds, clock_};
  spouts_.order_ahead(demands, order);
  if (const float shortfall = wanted - to_float(held.population.active_count());
      shortfall > std::max(kLeastShortfall * wanted, 1.F))
    spouts_.order_refill(shortfall, held.density.shortage(), air_, order);
  counts_.came_in -= std::ssize(air_);
  spouts_.pour(order, held.scale, held.population, air_);
  counts_.came_in += std::ssize(air_);
}

void Pour::advance(float seconds, const std::function<bool()>& interrupted) {
  fly(air_, setting_.physics, setting_.stage, clock_, seconds);
  heap_.update(dune_limit_, seconds, interrupted, air_);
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
