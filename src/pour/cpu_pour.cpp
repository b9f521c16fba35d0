#include "pour/cpu_pour.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "field/splat.hpp"
#include "field/stencils.hpp"
#include "population/colouring.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {

/// A table is fine enough for the gusts, and much quicker than sin.
class SineTable {
 public:
  SineTable() {
    for (int k = 0; k < kSamples; ++k)
      values_[k] = std::sin(2 * std::numbers::pi_v<float> * to_float(k) / kSamples);
  }

  [[nodiscard]] float at(float turns) const {
    return values_[static_cast<unsigned>(static_cast<int>(turns * kSamples)) % kSamples];
  }

 private:
  static constexpr int kSamples = 64;
  std::array<float, kSamples> values_{};
};

/// The most urgent first, for urgencies from 0 to 1. Those that differ by little keep their order.
void sort_roughly(std::vector<Candidate>& candidates) {
  constexpr int kLevels = 256;
  const auto level_of = [](const Candidate& each) {
    return std::max(static_cast<int>((1 - each.urgency) * (kLevels - 1)), 0);
  };
  std::array<int, kLevels + 1> starts{};
  for (const Candidate& each : candidates) ++starts[level_of(each) + 1];
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  std::vector<Candidate> sorted(candidates.size());
  for (const Candidate& each : candidates) sorted[starts[level_of(each)]++] = each;
  candidates = std::move(sorted);
}

}  // namespace

CpuPour::CpuPour(const HeldSand& held, std::span<const Particle> loose)
    : held_(held), came_in_(held.population.active_count() + std::ssize(loose)) {
  for (const Particle& particle : loose) {
    AirGrain grain{held.population.identity_of(particle), particle.position, particle.velocity,
                   particle.radius};
    grain.age = particle.age;
    grain.state = particle.layer == Layer::kPoured ? kAheadState : kLetGoState;
    (particle.layer == Layer::kHeaped ? to_heap_ : air_).push_back(grain);
  }
}

void CpuPour::begin_step(const Pouring& pour, HeapChange change) {
  pour_ = pour;
  std::atomic<int> gone = 0;
  parallel_for(count_of(air_), kMinScannedPiece, [&](int begin, int end) {
    int left = 0;
    for (AirGrain& grain : std::span(air_).subspan(begin, end - begin)) {
      // A grain goes only when a whole step has shown it outside the frame.
      if (has_left(pour, grain)) {
        grain.state = kFreeState;
        ++left;
      }
      grain.start_at(grain.position, grain.radius);
      grain.radius = radius_in_air(pour, grain);
    }
    gone += left;
  });
  gone_ += gone;
  heap_.begin_step(change, air_);
  heap_.restore(std::exchange(to_heap_, {}), air_);
}

void CpuPour::move_to_air(std::span<const Parting> parting) {
  const Particles& grains = held_.dem.grains();
  const int first = count_of(air_);
  air_.resize(first + parting.size());
  parallel_for(count_of(parting), kMinTraded, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) {
      const auto [index, state, together] = parting[k];
      air_[first + k] = {held_.population.records()[grains.tag[index]], grains.position(index),
                         grains.velocity(index)};
      let_go(pour_, state, together, air_[first + k]);
    }
  });
  for (const Parting& each : parting) held_.population.depart(grains.tag[each.index]);
}

void CpuPour::shed() {
  const Particles& grains = held_.dem.grains();
  std::vector<Parting> all;
  parallel_collect(grains.size(), kMinScannedPiece, all,
                   [&](int begin, int end, std::vector<Parting>& found) {
                     const GridSampler distance(held_.target.distance, pour_.box);
                     const std::span<const Life> lives = held_.population.lives();
                     const bool kicked = held_.population.ever_kicked();
                     for (int k = begin; k < end; ++k) {
                       const float outside = distance[distance.cell_at(grains.position(k))];
                       const int tag = grains.tag[k];
                       const bool loose = kicked && lives[tag].loose > 0;
                       if (surely_held(pour_, grains.position(k), outside, loose) || lives[tag].leaving)
                         continue;
                       const int state = state_after_shedding(pour_, held_.population.records()[tag].id,
                                                              grains.position(k), outside, loose);
                       if (state != kActiveState) found.push_back({k, state});
                     }
                   });
  move_to_air(all);
  if (pour_.dyes != 0 || pour_.pouring == 0)
    held_.population.remove_departed(held_.dem.edit());  // or else `release_surplus` does
}

float CpuPour::measure_shortage() {
  const Grid& cover = held_.target.cover;
  held_.density.measure(held_.population, held_.dem.grains());
  held_.density.measure_shortage(held_.target);
  const float white = stencils().sum(cover) / to_float(cover.size().area());
  wanted_ = pour_.grains * white;
  return white;
}

void CpuPour::release_surplus() {
  const int surplus = held_.population.active_count() - round_to_int(std::round(wanted_) * (1 + kSurplus));
  if (surplus > 0) {
    held_.density.pick_surplus(surplus, held_.target, held_.population, held_.dem.grains(), candidates_);
    std::vector<Parting> parting;
    parting.reserve(candidates_.size());
    for (const Candidate& candidate : candidates_) parting.push_back({candidate.index, kLetGoState});
    move_to_air(parting);
    for (const AirGrain& grain : std::span(air_).last(parting.size()))
      held_.density.add(grain.position, grain.size, -1);
  }
  held_.population.remove_departed(held_.dem.edit());
}

/// One at a time, the most urgent first, since each takes from the shortage around it.
void CpuPour::catch_falling() {
  const int wanted = round_to_int(wanted_);
  const int held = held_.population.active_count();
  parallel_collect(wanted > 0 ? count_of(air_) : 0, kMinScannedPiece, candidates_,
                   [&](int begin, int end, std::vector<Candidate>& found) {
                     for (int k = begin; k < end; ++k) {
                       if (const float urgency = offer(pour_, least_shortage(held, wanted), air_[k]);
                           urgency > 0)
                         found.push_back({urgency, k});
                     }
                   });
  sort_roughly(candidates_);
  std::vector<int> caught;
  for (int k = 0; k < count_of(candidates_); ++k) {
    if (k + 4 < count_of(candidates_)) __builtin_prefetch(&air_[candidates_[k + 4].index].position);
    const AirGrain& grain = air_[candidates_[k].index];
    if (shortage_at(grain.position) <= least_shortage(held + count_of(caught), wanted)) continue;
    caught.push_back(candidates_[k].index);
    held_.density.add(grain.position, grain.size);
    held_.density.supply(grain.position, grain.size);
  }
  parallel_for(count_of(caught), kMinTraded, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) catch_grain(pour_, air_[caught[k]]);
  });
  held_.population.adopt(caught, air_, held_.dem.edit());
  held_.density.fold_border();
}

void CpuPour::pour(std::span<const float> ordered_ahead) {
  if (to_float(air_.size()) > pour_.most_in_air) return;
  spouts_.order_ahead(ordered_ahead);
  if (const float shortfall = wanted_ - to_float(held_.population.active_count());
      pour_.dyes == 0 && needs_refill(shortfall, wanted_))
    spouts_.order_refill(shortfall, held_.density.shortage(), air_);
  came_in_ += spouts_.pour(heap_, held_.population, air_);
}

void CpuPour::fly() {
  static const SineTable sines;
  parallel_collect(count_of(air_), kMinScannedPiece, low_, [this](int begin, int end, std::vector<int>& low) {
    const Pouring pour = pour_;  // which no store can change
    for (int k = begin; k < end; ++k) {
      if (!is_in_air(air_[k].state)) continue;
      const vec2 turns = gust_turns(pour, air_[k].position);
      fly_grain(pour, {sines.at(turns.x), sines.at(turns.y)}, air_[k]);
      if (heap_.is_near(air_[k])) low.push_back(k);
    }
  });
}

void CpuPour::end_step() {
  std::vector<int> taken;
  parallel_collect(count_of(air_), kMinScannedPiece, taken,
                   [this](int begin, int end, std::vector<int>& found) {
                     for (int k = begin; k < end; ++k) {
                       if (!is_in_air(air_[k].state)) found.push_back(k);
                     }
                   });
  // The last ones fill the gaps, in their order.
  const int left = count_of(air_) - count_of(taken);
  auto gap = taken.begin();
  for (const AirGrain& grain : std::span(air_).subspan(left)) {
    if (is_in_air(grain.state)) air_[*gap++] = grain;
  }
  air_.resize(left);
}

void CpuPour::let_go_due(std::span<const int> due) {
  const Particles& grains = held_.dem.grains();
  going_.reset(held_.target.cover.size());
  for (const int index : due)
    splat(grains.position(index), held_.density.scale().cells_each, pour_.box, going_);
  const vec2 cell = pour_.box / vec2(going_.width(), going_.height());
  std::vector<Parting> parting;
  for (const int index : due) {
    float together = 0;
    for (int tap = 0; tap < 4; ++tap)
      together +=
          going_.sample(into_box(pour_, grains.position(index) + cell * beside_grain(tap)), pour_.box) / 4;
    parting.push_back({index, kLetGoState, together});
  }
  move_to_air(parting);
  held_.population.remove_departed(held_.dem.edit());
}

void CpuPour::dye(const Dyeing& dyeing, const Horizon& horizon, std::span<const Stamp> stamps) {
  dye_.begin(dyeing, horizon, stamps, held_.density.scale());
  let_go_due(dye_.foresee_held(held_.dem.grains(), held_.population, held_.density.shortage()));
  dye_.foresee_poured(air_, held_.population, held_.dem.edit());
  if (dyeing.pouring != 0 && to_float(air_.size()) <= pour_.most_in_air)
    came_in_ += dye_.pour(held_.population, air_);
}

const Grid& CpuPour::cover_for_wind() {
  const Stencils& run = stencils();
  const Grid& cover = held_.target.cover;
  const float left_out = kThinnest * run.sum(cover) - run.sum(held_.density.grid());
  if (left_out <= 0) return cover;
  if (holes_.size() != cover.size()) holes_ = Grid(cover.size());
  for (int y = 0; y < holes_.height(); ++y) {
    std::transform(cover.row(y), cover.row(y) + holes_.width(), held_.density.shortage().row(y),
                   holes_.row(y), [](float white, float short_by) { return hole_in(white, short_by); });
  }
  run.combine(cover, kThinnest, holes_, -std::min(left_out / std::max(run.sum(holes_), 1e-6F), 1.F), holes_);
  return holes_;
}

void CpuPour::read(Colouring colouring, std::span<Particle> particles) const {
  const int in_air = count_of(air_);
  assert(count_of(particles) == in_air + heap_.size());
  const auto read = [&](int k, const AirGrain& grain, Layer layer) {
    describe(grain, grain.position, grain.velocity, grain.radius, colouring, particles[k]);
    particles[k].layer = layer;
    particles[k].opacity = 1;
    particles[k].age = grain.age;
  };
  parallel_for(in_air, kMinScannedPiece, [&](int begin, int end) {
    for (int k = begin; k < end; ++k)
      read(k, air_[k], is_poured(air_[k].state) ? Layer::kPoured : Layer::kFalling);
  });
  parallel_for(heap_.size(), kMinScannedPiece, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) read(in_air + k, heap_.grain(k), Layer::kHeaped);
  });
}

}  // namespace sandreel
