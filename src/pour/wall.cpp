#include "pour/wall.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

#include "field/demand.hpp"
#include "field/stencils.hpp"
#include "population/colouring.hpp"

namespace sandreel {
namespace {

// Random streams, beside the population's.
constexpr std::uint64_t kReachStream = 101;
constexpr std::uint64_t kDragStream = 102;
constexpr std::uint64_t kGlanceStream = 103;
constexpr std::uint64_t kAcrossStream = 104;
constexpr std::uint64_t kUpStream = 105;
constexpr std::uint64_t kSpinStream = 106;

constexpr float kSurplus = 0.01F;        // of the wanted number, that may stay
constexpr float kFastestRelease = 0.7F;  // heights/s that a grain keeps of the wind's speed
constexpr float kDragSpread = 0.5F;
constexpr float kScatter = 0.16F;     // heights/s
constexpr float kFastestTumble = 14;  // rad/s
constexpr float kClodSize = 0.035F;   // heights
constexpr float kClodCohesion = 30;   // from which sand falls in clods

// Below this hold the undersides of the picture crumble, at up to this many heights a second.
constexpr float kCrumblingHold = 0.85F;
constexpr float kFastestCrumbling = 1.2F;
constexpr float kUndersideDepth = 0.015F;

// A grain sticks where the shortage is over the first while any are missing, and over the second in any case.
constexpr float kSlightShortage = 0.0F;
constexpr float kDeepShortage = 0.55F;
constexpr float kCaughtSpeed = 0.2F;  // the part of it that is kept

constexpr float kGlancing = 0.08F;  // of the poured grains
constexpr float kThinnest = 0.94F;  // the density to which the wind may thin the sand to fill a hole

struct Shed {
  int index;
  Flight flight;
};

/// Sand settles in wavy beds, which the wind later folds.
float stratum_at(glm::vec2 position, double clock) {
  const auto drift = to_float(std::fmod(0.03 * clock, 2.0));
  return stratum_of(
      {0, 3 * (position.y + drift) + 0.1F * std::sin(4 * position.x + 9 * position.y) + 0.4F * position.x});
}

std::uint64_t patch_of(glm::vec2 position, float size) {
  const glm::uvec2 patch(position / size);
  return patch.x << 16U | patch.y;
}

}  // namespace

bool Wall::covers(glm::vec2 position) const { return position == glm::clamp(position, glm::vec2(0), box_); }

void Wall::let_go(int index, Flight flight, const HeldSand& held, Air& air) const {
  const int tag = held.particles.tag[index];
  AirGrain grain{held.population.records()[tag], held.particles.position(index),
                 held.particles.velocity(index)};
  grain.radius = held.scale.mean_radius * held.scale.relative(grain.size);
  if (flight != Flight::kKnocked) grain.velocity /= 1 + glm::length(grain.velocity) / kFastestRelease;
  // Grains that differ in drag disperse as they fall. Those of a clod have the same.
  const bool clod = physics_.cohesion >= kClodCohesion;
  const std::uint64_t key = clod ? patch_of(grain.position, kClodSize) : grain.id;
  const auto chance = [key](std::uint64_t stream) { return 2 * hash_unit(key, stream) - 1; };
  grain.drag = 1 + kDragSpread * chance(kDragStream);
  grain.velocity += kScatter * glm::vec2(0.5F * chance(kAcrossStream), chance(kUpStream) - 0.6F);
  grain.spin = kFastestTumble * chance(kSpinStream);
  grain.flight = flight;
  air.push_back(grain);
  held.population.depart(tag);
}

/// Lets go of the grains that were kicked, that the shape has left behind, or that crumble off it.
void Wall::shed(double clock, float seconds, const HeldSand& held, Air& air) const {
  const float reach = kHoldReach * mix(0.4F, 1, physics_.hold);
  const float slack = std::max(1 - physics_.hold / kCrumblingHold, 0.F);
  const float crumbling = kFastestCrumbling * slack * slack * seconds / kUndersideDepth;
  const auto crumbles = [&](glm::vec2 position, std::uint64_t id) {
    const glm::vec2 below(position.x, position.y - kUndersideDepth);
    if (below.y > 0 && held.target.cover.sample(below, box_) > 0.5F) return false;
    // Some places crumble far more than others, so that it runs off in trickles.
    const float weakness =
        hash_unit(patch_of({position.x, 0}, kUndersideDepth), static_cast<std::uint64_t>(clock));
    return hash_unit(id, static_cast<std::uint64_t>(clock * 1e4)) < crumbling * 5 * std::pow(weakness, 4.F);
  };
  const auto find = [&](int begin, int end, std::vector<Shed>& found) {
    const GridSampler distance(held.target.distance, box_);
    const std::span<const Life> lives = held.population.lives();
    const bool kicked = held.population.ever_kicked();
    for (int k = begin; k < end; ++k) {
      const glm::vec2 position = held.particles.position(k);
      const float beyond = distance[distance.cell_at(position)] - 0.6F * reach;
      const int tag = held.particles.tag[k];
      const bool loose = kicked && lives[tag].loose > 0;
      if ((beyond <= 0 && !loose && crumbling == 0) || lives[tag].leaving) continue;
      const std::uint64_t id = held.population.records()[tag].id;
      if (loose || (crumbling > 0 && crumbles(position, id))) {
        found.push_back({k, Flight::kKnocked});
      } else if (beyond > 0.8F * reach * hash_unit(id, kReachStream)) {  // or it shows bands
        found.push_back({k, Flight::kLetGo});
      }
    }
  };
  std::vector<Shed> shed;
  parallel_collect(held.particles.size(), kMinScannedPiece, shed, find);
  for (const auto [index, flight] : shed) let_go(index, flight, held, air);
}

/// Held sand stands out from the wall, so a few poured grains bounce off its upper edges.
void Wall::glance(AirGrain& grain, const Target& target) const {
  const glm::vec2 step(0.01F, 0);
  const auto distance = [&](glm::vec2 offset) {
    return target.distance.sample(glm::clamp(grain.position + offset, glm::vec2(0), box_), box_);
  };
  const float chance = hash_unit(grain.id, kDragStream);
  const glm::vec2 normal =
      glm::normalize(glm::vec2((distance(step) - distance(-step)) / (2 * step.x) + chance - 0.5F, 0.8F));
  const float restitution = std::exp(-3 * physics_.contact_damping) * (0.3F + 0.7F * glm::fract(64 * chance));
  grain.velocity = glm::reflect(grain.velocity, normal) * restitution * 0.7F;
  grain.flight = Flight::kKnocked;
}

void Wall::catch_from(Air& air, int wanted, double clock, float seconds, const HeldSand& held) {
  const Grid& shortage = held.density.shortage();
  const auto least_shortage = [&] {
    return held.population.active_count() < wanted ? kSlightShortage : kDeepShortage;
  };
  const auto consider = [&](int k, std::vector<Candidate>& found) {
    AirGrain& grain = air[k];
    if (grain.flight > Flight::kLetGo || !covers(grain.position)) return;
    if (held.target.distance.sample(grain.position, box_) > 0) return;
    const float short_by = shortage.sample(grain.position, box_);
    const glm::vec2 move = grain.velocity * seconds;
    if (short_by > least_shortage()) {
      // A refill falls to the bottom of a hole, which so fills as a mould does.
      const glm::vec2 next = grain.position + move;
      if (grain.flight != Flight::kRefill || !covers(next) || shortage.sample(next, box_) < kDeepShortage)
        found.push_back({short_by, k});
    } else if (grain.poured() && hash_unit(grain.id, kGlanceStream) < kGlancing &&
               covers(grain.position - move) &&
               held.target.distance.sample(grain.position - move, box_) > 0) {
      glance(grain, held.target);
    }
  };
  parallel_collect(count_of(air), kMinScannedPiece, candidates_,
                   [&](int begin, int end, std::vector<Candidate>& found) {
                     for (int k = begin; k < end; ++k) consider(k, found);
                   });
  std::ranges::stable_sort(candidates_, std::greater{}, &Candidate::urgency);
  for (const Candidate& candidate : candidates_) {
    AirGrain& grain = air[candidate.index];
    if (shortage.sample(grain.position, box_) <= least_shortage()) continue;
    if (grain.poured()) grain.stratum = stratum_at(grain.position, clock);
    held.population.adopt(grain, grain.position, kCaughtSpeed * grain.velocity, held.particles);
    held.density.add(grain.position, grain.size);
    held.density.supply(grain.position, grain.size);
    grain.flight = Flight::kEnded;
  }
}

void Wall::exchange(int wanted, const Physics& physics, double clock, float seconds, const HeldSand& held,
                    Air& air) {
  physics_ = physics;
  shed(clock, seconds, held, air);
  held.density.measure(held.target.cover.size(), held.scale, held.population, held.particles);
  held.density.measure_shortage(held.target);
  const int surplus = held.population.active_count() - round_to_int(to_float(wanted) * (1 + kSurplus));
  if (surplus > 0) {
    held.density.pick_surplus(surplus, held.target, held.population, held.particles, candidates_);
    for (const auto [urgency, index] : candidates_) {
      let_go(index, Flight::kLetGo, held, air);
      held.density.add(air.back().position, air.back().size, -1);
    }
  }
  held.population.remove_departed(held.particles);
  if (wanted > 0) catch_from(air, wanted, clock, seconds, held);
  held.density.fold_border();
}

const Grid& Wall::cover_for_wind(const Target& target, const Density& density) {
  const Stencils& run = stencils();
  const float left_out = kThinnest * run.sum(target.cover) - run.sum(density.grid());
  if (left_out <= 0) return target.cover;
  if (holes_.size() != target.cover.size()) holes_ = Grid(target.cover.size());
  for (int y = 0; y < holes_.height(); ++y) {
    const float* cover = target.cover.row(y);
    std::transform(cover, cover + holes_.width(), density.shortage().row(y), holes_.row(y),
                   [](float white, float short_by) {
                     return std::clamp(short_by - (1 - kThinnest) * white, 0.F, kThinnest * white);
                   });
  }
  run.combine(target.cover, kThinnest, holes_, -std::min(left_out / std::max(run.sum(holes_), 1e-6F), 1.F),
              holes_);
  return holes_;
}

}  // namespace sandreel
