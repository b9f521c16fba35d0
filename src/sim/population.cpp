#include "sim/population.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "field/density.hpp"
#include "field/stencils.hpp"
#include "support/numeric.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {

enum Stream : std::uint64_t { kSize, kTone, kAcross, kUp, kOrder, kStreams };

constexpr int kLeastPiece = 4096;
constexpr float kNewbornSwell = 0.3F;
constexpr float kExcessPerHeight = 30;

// A grain that is let go soon shrinks to dust, and slips out of the air's grip so that it can fall.
constexpr float kLettingGoSeconds = 0.012F;
constexpr float kBurialSeconds = 0.015F;

// One that is knocked loose is smaller, so that it can slip between the others.
constexpr float kLooseSwell = 0.6F;
constexpr float kLooseDrag = 2.5F;  // 1/s

// Only places in plain need are ranked, unless there are too few of them.
constexpr std::array kNeeds{0.3F, std::numeric_limits<float>::lowest()};

/// Most grains are small and a few are large. From -1 to 1, with a mean of 0.
float grain_size(float chance) {
  return chance < 0.6F ? -0.67F * (1 - chance / 0.6F) : (chance - 0.6F) / 0.4F;
}

/// A grain's own shade, plus faint strata by birthplace, which the flow later folds into marbling.
float grain_tone(float chance, glm::vec2 birthplace) {
  const float strata = std::sin(23 * birthplace.y + 2.2F * std::sin(7 * birthplace.x)) +
                       0.6F * std::sin(61 * birthplace.y - 17 * birthplace.x);
  return std::clamp(0.08F + 0.84F * chance + 0.06F * strata, 0.F, 1.F);
}

/// Bands that run up through the palette and down again.
float stratum_of(glm::vec2 birthplace) { return std::abs(2 * glm::fract(1.5F * birthplace.y) - 1); }

}  // namespace

void Population::begin_step(Grains& grains) {
  spare_lives_.clear();
  std::vector<Trail> kept_trails;
  const bool trailed = trails_.size() == lives_.size();
  for (int k = 0; k < grains.size(); ++k) {
    const Life& life = lives_[grains.tag[k]];
    if (life.leaving && life.opacity <= 0) continue;
    const int kept = count_of(spare_lives_);
    spare_lives_.push_back(life);
    spare_lives_.back().earlier_position = grains.position(k);
    spare_lives_.back().earlier_radius = grains.radius[k];
    if (trailed) kept_trails.push_back(trails_[grains.tag[k]]);
    if (kept != k) grains.copy(k, kept);
    grains.tag[kept] = kept;
  }
  lives_.swap(spare_lives_);
  trails_.swap(kept_trails);
  grains.resize(count_of(lives_));
}

void Population::measure_density(Size grid, const GrainScale& scale, const Grains& grains) {
  if (density_.size() != grid) density_ = shortage_ = spare_grid_ = Grid(grid);
  amounts_.resize(grains.size());
  parallel_for(grains.size(), kLeastPiece, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) {
      const Life& life = lives_[grains.tag[k]];
      amounts_[k] = life.leaving || life.loose > 0 ? 0 : scale.cells(life.size);
    }
  });
  density_.fill(0);
  splat(grains.x.all(), grains.y.all(), amounts_, box_, density_);
  if (knocks_ > 0) {
    for (const Life& life : lives_) {
      const float amount = scale.cells(life.size);
      if (life.loose > 0) splat({&life.anchor.x, 1}, {&life.anchor.y, 1}, {&amount, 1}, box_, density_);
    }
  }
  density_.fold_border();
}

void Population::set_leaving(int grain, bool leaving, const GrainScale& scale, const Grains& grains) {
  Life& life = lives_[grains.tag[grain]];
  life.leaving = leaving;
  held_ += leaving ? -1 : 1;
  const float amount = (leaving ? -1.F : 1.F) * scale.cells(life.size);
  const glm::vec2 at = std::exchange(life.loose, 0.F) > 0 ? life.anchor : grains.position(grain);
  splat({&at.x, 1}, {&at.y, 1}, {&amount, 1}, box_, density_);
}

void Population::measure_shortage(const Target& goal) {
  stencils().combine(goal.cover, 1, density_, -1, spare_grid_);
  spare_grid_.mirror_border();
  stencils().blur(spare_grid_, shortage_);
  shortage_.mirror_border();
}

float Population::sample(const Grid& grid, glm::vec2 position) const {
  const glm::ivec2 cell(position * (glm::vec2(grid.width(), grid.height()) / box_));
  return grid.row(cell.y)[cell.x];
}

/// How well a grain at this place can be spared: by the surplus there, and its distance from the shape.
float Population::excess(const Target& goal, glm::vec2 position) const {
  return kExcessPerHeight * std::max(sample(goal.distance, position), 0.F) - sample(shortage_, position);
}

void Population::keep_most_urgent(int count) {
  if (count >= count_of(candidates_)) return;
  std::ranges::nth_element(candidates_, candidates_.begin() + count, std::greater{}, &Candidate::urgency);
  candidates_.resize(count);
}

void Population::balance(int wanted, const Target& goal, const GrainScale& scale, Grains& grains) {
  measure_density(goal.cover.size(), scale, grains);
  if (wanted == held_) return;
  measure_shortage(goal);
  if (wanted < held_) {
    release(held_ - wanted, goal, scale, grains);
  } else {
    recall(wanted - held_, goal, scale, grains);
    if (wanted > held_) bear(wanted - held_, scale, grains);
  }
  density_.fold_border();
}

/// No grain is born while one that is leaving could be taken back.
void Population::recall(int count, const Target& goal, const GrainScale& scale, const Grains& grains) {
  if (held_ == grains.size()) return;
  candidates_.clear();
  for (int k = 0; k < grains.size(); ++k) {
    if (lives_[grains.tag[k]].leaving) candidates_.push_back({-excess(goal, grains.position(k)), k});
  }
  keep_most_urgent(count);
  for (const Candidate& candidate : candidates_) set_leaving(candidate.index, false, scale, grains);
}

void Population::bear(int count, const GrainScale& scale, Grains& grains) {
  const Size grid = shortage_.size();
  const float shift = hash_unit(next_id_, seed_ * kStreams + kOrder);
  const float dither_depth = 0.7F * std::min(scale.cells_each, 1.F);  // less than one grain's share
  for (const float least_shortage : kNeeds) {
    candidates_.clear();
    for (int y = 0; y < grid.height; ++y) {
      const float* shortage = shortage_.row(y);
      for (int x = 0; x < grid.width; ++x) {
        if (shortage[x] < least_shortage) continue;
        // A low-discrepancy dither spreads the births evenly among cells that are equally short.
        const float dither = glm::fract(shift + 0.7548777F * to_float(x) + 0.5698403F * to_float(y));
        // A cell that has room for several is listed once for each.
        float left = shortage[x];
        do {
          candidates_.push_back({left - dither_depth * dither, y * grid.width + x});
          left -= scale.cells_each;
        } while (left > kNeeds.front() * scale.cells_each);
      }
    }
    if (count_of(candidates_) >= count) break;
  }
  keep_most_urgent(count);
  for (const Candidate& candidate : candidates_) {
    const std::uint64_t id = next_id_++;
    const auto chance = [&](Stream stream) { return hash_unit(id, seed_ * kStreams + stream); };
    const glm::ivec2 cell(candidate.index % grid.width, candidate.index / grid.width);
    const glm::vec2 within = 0.1F + 0.8F * glm::vec2(chance(kAcross), chance(kUp));
    const glm::vec2 at = (glm::vec2(cell) + within) * box_ / glm::vec2(grid.width, grid.height);
    grains.add(at, {}, 0, count_of(lives_));
    lives_.push_back({id, grain_size(chance(kSize)), grain_tone(chance(kTone), at), kNewbornSwell, 1, at, 0,
                      false, stratum_of(at)});
    set_leaving(grains.size() - 1, false, scale, grains);
  }
}

void Population::release(int count, const Target& goal, const GrainScale& scale, const Grains& grains) {
  for (const float least_excess : kNeeds) {
    candidates_.clear();
    for (int k = 0; k < grains.size(); ++k) {
      const float urgency = excess(goal, grains.position(k));
      if (urgency < least_excess) continue;
      // Chance frays the edge of what is let go, which would else be a clean contour.
      const Life& life = lives_[grains.tag[k]];
      if (!life.leaving) candidates_.push_back({urgency + hash_unit(life.id, kOrder), k});
    }
    if (count_of(candidates_) >= count) break;
  }
  keep_most_urgent(count);
  for (const Candidate& candidate : candidates_) set_leaving(candidate.index, true, scale, grains);
}

void Population::age(float seconds, const Params& params, const GrainScale& scale, Grains& grains) {
  const float swelling = 1 - std::exp(-3 * seconds / params.swell_time);
  const float letting_go = 1 - std::exp(-seconds / kLettingGoSeconds);
  const float fading = seconds / params.fade_time;
  const auto age_one = [&](int k) {
    Life& life = lives_[grains.tag[k]];
    if (life.leaving) {
      // One that is overrun by sand is soon lost in it.
      const float buried = std::min(sample(density_, grains.position(k)), 1.F);
      // Large grains fall faster and last longer than small ones, so that dust disperses as it falls.
      const float weight = 1 + 0.9F * life.size;
      const float lost = fading / std::sqrt(weight) + buried * seconds / kBurialSeconds;
      const float smallest = params.dust_size * (0.6F + 0.4F * life.opacity);
      life.opacity = std::max(life.opacity - lost, 0.F);
      life.swell = mix(life.swell, std::min(life.swell, smallest), letting_go);
      grains.grip[k] =
          mix(grains.grip[k], std::min(params.dust_drag / (weight * params.damping), 0.9F), letting_go);
    } else {
      life.opacity = mix(life.opacity, 1, swelling);
      life.loose = std::max(life.loose - seconds, 0.F);
      life.swell = life.loose > 0 ? mix(life.swell, kLooseSwell, letting_go) : mix(life.swell, 1, swelling);
      grains.grip[k] = life.loose > 0 ? std::min(kLooseDrag / params.damping, 0.9F) : 1;
    }
    grains.radius[k] = scale.mean_radius * scale.relative(life.size) * life.swell;
  };
  parallel_for(grains.size(), kLeastPiece, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) age_one(k);
  });
}

void Population::knock(Grains& grains, const std::function<Kick(glm::vec2, float)>& kick_at) {
  const std::uint64_t stream = kStreams * (seed_ + ++knocks_) + kOrder;
  for (int k = 0; k < grains.size(); ++k) {
    Life& life = lives_[grains.tag[k]];
    const Kick kick = kick_at(grains.position(k), hash_unit(life.id, stream));
    if (kick.seconds == 0 || life.leaving) continue;
    if (life.loose == 0) life.anchor = grains.position(k);
    life.loose = kick.seconds;
    grains.vx[k] += kick.velocity.x;
    grains.vy[k] += kick.velocity.y;
  }
}

void Population::drag_trails(float seconds, float length, const Grains& grains) {
  const int known = count_of(trails_);
  trails_.resize(length > 0 ? lives_.size() : 0);
  if (trails_.empty()) return;
  const float catching_up = seconds / (seconds + length / to_float(Trail{}.size()));
  for (int k = 0; k < grains.size(); ++k) {
    glm::vec2 leader = grains.position(k);
    for (glm::vec2& point : trails_[grains.tag[k]]) {
      leader = point = grains.tag[k] < known ? glm::mix(point, leader, catching_up) : leader;
    }
  }
}

std::vector<Trail> Population::trails(const Grains& grains) const {
  std::vector<Trail> result(trails_.size());
  for (int k = 0; k < count_of(result); ++k) result[k] = trails_[grains.tag[k]];
  return result;
}

std::vector<Particle> Population::particles(const Grains& grains, Colouring colouring) const {
  std::vector<Particle> result;
  result.reserve(grains.size());
  for (int k = 0; k < grains.size(); ++k) {
    const Life& life = lives_[grains.tag[k]];
    result.push_back({life.id, grains.position(k), grains.velocity(k), grains.radius[k], life.opacity,
                      colouring == Colouring::kBirthplace ? life.stratum : life.tone, life.earlier_position,
                      life.earlier_radius});
  }
  return result;
}

}  // namespace sandreel
