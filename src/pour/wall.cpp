#include "pour/wall.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

#include "field/demand.hpp"
#include "field/stencils.hpp"

namespace sandreel {
namespace {

struct Shed {
  int index;
  Flight flight;
};

}  // namespace

Grip grip_of(const Physics& physics, double clock, float seconds) {
  const float slack = std::max(1 - physics.hold / kCrumblingHold, 0.F);
  return {kHoldReach * mix(0.4F, 1.F, physics.hold),
          kFastestCrumbling * slack * slack * seconds / kUndersideDepth,
          to_float(std::fmod(0.03 * clock, 2.0))};
}

bool Wall::covers(glm::vec2 position) const { return position == glm::clamp(position, glm::vec2(0), box_); }

void Wall::let_go(int index, Flight flight, const HeldSand& held, Air& air) const {
  const int tag = held.particles.tag[index];
  AirGrain grain{held.population.records()[tag], held.particles.position(index),
                 held.particles.velocity(index)};
  grain.radius = held.scale.mean_radius * held.scale.relative(grain.size);
  const Departure leaving =
      departure(physics_.cohesion >= kClodCohesion ? patch_of(grain.position, kClodSize) : grain.id,
                grain.velocity, flight == Flight::kKnocked);
  grain.velocity = leaving.velocity;
  grain.drag = leaving.drag;
  grain.spin = leaving.spin;
  grain.flight = flight;
  air.push_back(grain);
  held.population.depart(tag);
}

/// Lets go of the grains that were kicked, that the shape has left behind, or that crumble off it.
void Wall::shed(double clock, float seconds, const HeldSand& held, Air& air) const {
  const Grip grip = grip_of(physics_, clock, seconds);
  const float crumbling = grip.crumbling;
  const auto crumbles = [&](glm::vec2 position, std::uint64_t id) {
    const glm::vec2 below(position.x, position.y - kUndersideDepth);
    if (below.y > 0 && held.target.cover.sample(below, box_) > 0.5F) return false;
    return hash_unit(id, static_cast<std::uint64_t>(clock * 1e4)) <
           crumbling * weakness_at(position.x, static_cast<uint>(clock));
  };
  const auto find = [&](int begin, int end, std::vector<Shed>& found) {
    const GridSampler distance(held.target.distance, box_);
    const std::span<const Life> lives = held.population.lives();
    const bool kicked = held.population.ever_kicked();
    for (int k = begin; k < end; ++k) {
      const glm::vec2 position = held.particles.position(k);
      const float outside = distance[distance.cell_at(position)];
      const int tag = held.particles.tag[k];
      const bool loose = kicked && lives[tag].loose > 0;
      if ((outside <= kSureReach * grip.reach && !loose && crumbling == 0) || lives[tag].leaving) continue;
      const std::uint64_t id = held.population.records()[tag].id;
      if (loose || (crumbling > 0 && crumbles(position, id))) {
        found.push_back({k, Flight::kKnocked});
      } else if (left_behind(id, outside, grip.reach)) {
        found.push_back({k, Flight::kLetGo});
      }
    }
  };
  std::vector<Shed> shed;
  parallel_collect(held.particles.size(), kMinScannedPiece, shed, find);
  for (const auto [index, flight] : shed) let_go(index, flight, held, air);
}

void Wall::glance(AirGrain& grain, const Target& target) const {
  const glm::vec2 step(kGlanceStep, 0);
  const auto distance = [&](glm::vec2 offset) {
    return target.distance.sample(glm::clamp(grain.position + offset, glm::vec2(0), box_), box_);
  };
  grain.velocity =
      glanced(grain.id, grain.velocity, distance(step) - distance(-step), physics_.contact_damping);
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
    } else if (grain.poured() && glances(grain.id) && covers(grain.position - move) &&
               held.target.distance.sample(grain.position - move, box_) > 0) {
      glance(grain, held.target);
    }
  };
  parallel_collect(count_of(air), kMinScannedPiece, candidates_,
                   [&](int begin, int end, std::vector<Candidate>& found) {
                     for (int k = begin; k < end; ++k) consider(k, found);
                   });
  const float drift = grip_of(physics_, clock, seconds).drift;
  std::ranges::stable_sort(candidates_, std::greater{}, &Candidate::urgency);
  for (const Candidate& candidate : candidates_) {
    AirGrain& grain = air[candidate.index];
    if (shortage.sample(grain.position, box_) <= least_shortage()) continue;
    if (grain.poured()) grain.stratum = stratum_of(bed_at(grain.position, drift));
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
                   [](float white, float short_by) { return hole_in(white, short_by); });
  }
  run.combine(target.cover, kThinnest, holes_, -std::min(left_out / std::max(run.sum(holes_), 1e-6F), 1.F),
              holes_);
  return holes_;
}

}  // namespace sandreel
