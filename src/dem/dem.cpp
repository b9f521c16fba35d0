#include "dem/dem.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cassert>
#include <cmath>
#include <mutex>
#include <ranges>
#include <utility>

#include "support/numeric.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {

constexpr int kMinPatches = 4;

// A skin widens the cells, so in a crush more grains would be missed. There is none for so many steps after
// one.
constexpr int kStepsAfterCrush = 500;

float largest(std::span<const float> radii) {
  // Positive floats are ordered like their bits, and a maximum of integers is vectorised.
  std::int32_t bits = 0;
  for (const float radius : radii) bits = std::max(bits, std::bit_cast<std::int32_t>(radius));
  return std::bit_cast<float>(bits);
}

/// How far beyond contact to search. A skin saves searches, but adds neighbours to every step.
float best_skin(float diameter, float move) {
  constexpr float kSearchCost = 6;  // over what a skin of one diameter adds to a step
  constexpr float kMargin = 1.05F;  // for grains that accelerate
  const float closing = 2 * kMargin * std::max(move, 1e-4F * diameter);
  return closing > 0 ? closing * std::max(std::floor(std::sqrt(kSearchCost * diameter / closing)) - 1, 0.F)
                     : 0;
}

// In diameters, for overdamped grains.
constexpr float kDriftSkin = 0.1F;
constexpr float kMaxShear = 0.15F;

}  // namespace

void Dem::end_lists() {
  edited_ = true;
  if (!grains_.friction) return;
  parallel_for(patches_of(grains_.size()), kMinPatches, [this](int begin, int end) {
    for (int patch = begin; patch < end; ++patch) keep_springs(pairs_[patch], patch, grains_);
  });
}

bool Dem::sort_if_due(const Forces& forces, float dt) {
  const float scale = range_of(forces.pair);
  const bool paired = !is_linear(forces);
  // Until two grains have each crossed half of the skin, no contact can be missed. But a wind moves
  // neighbours together, so there the lists outlive the few that stray.
  const bool lasting = 2 * travelled_ < cutoff_.skin ||
                       (is_overdamped(forces, dt) && sheared_ < kMaxShear * 2 * largest_radius_);
  if (!edited_ && lasting && scale == cutoff_.scale && paired == cutoff_.later_only) return false;
  if (edited_) largest_radius_ = largest(grains_.radius.values());
  const float diameter = 2 * largest_radius_ * scale;
  const float skin = careful_steps_ > 0 ? 0 : best_skin(diameter, last_move_);
  cutoff_ = {scale, is_overdamped(forces, dt) ? kDriftSkin * diameter : skin, paired};
  cells_.sort(edit(), spare_, forces.box, diameter + cutoff_.skin);
  edited_ = false;
  travelled_ = sheared_ = 0;
  return true;
}

bool Dem::list_neighbours(int patch) {
  return find_neighbours(grains_, cells_.table(), cutoff_, patch, neighbours_[patch]);
}

bool Dem::find_pairs() {
  for (PairLoads& loads : pair_loads_) {
    for (Column<float>* column : {&loads.x, &loads.y, &loads.torque, &loads.contacts}) {
      column->pad(0);
      column->resize(grains_.size());
    }
  }
  pairs_.resize(neighbours_.size());
  std::atomic<bool> whole = true;
  balanced_for(patches_of(grains_.size()), kMinPatches, [&](int begin, int end) {
    for (int patch = begin; patch < end; ++patch) {
      if (!list_neighbours(patch)) whole = false;
      list_pairs(grains_, patch, neighbours_[patch], pairs_[patch]);
    }
  });
  return whole;
}

void Dem::step_pairs(const Forces& forces, float dt, const VectorField* drive) {
  const int patches = patches_of(grains_.size());
  const int furthest =
      std::ranges::max_element(pairs_.begin(), pairs_.begin() + patches, {}, &PairList::furthest)->furthest;
  const int length = std::max(patches_of(furthest), kMinPatches);
  const auto patches_in = [=](int strip) {
    return std::views::iota(strip * length, std::min((strip + 1) * length, patches));
  };
  const auto move = [&](int strip) {
    for (const int patch : patches_in(strip))
      motions_[patch] = step_patch(grains_, patch, pairs_[patch], pair_loads_, forces, dt, drive, spare_);
  };
  // A strip moves while it is still in the cache, unless the one before it is another thread's.
  std::mutex lock;
  std::vector<int> waiting;
  balanced_for((patches + length - 1) / length, 1, [&](int begin, int end) {
    for (int strip = begin; strip < end; ++strip) {
      for (const int patch : patches_in(strip))
        add_pair_loads(grains_, forces.pair, dt, patch, pairs_[patch], pair_loads_[strip % 2]);
      if (strip == 0 || strip > begin) move(strip);
    }
    const std::scoped_lock guard(lock);
    if (begin > 0) waiting.push_back(begin);
  });
  parallel_for(count_of(waiting), 1,
               [&](int begin, int end) { std::for_each(&waiting[begin], waiting.data() + end, move); });
}

void Dem::step_ball(const Forces& forces, float dt, glm::vec2 origin, Ball& ball) {
  glm::vec2 given(0);
  for (int k = 0; k < grains_.size(); ++k) {
    const glm::vec2 position = origin + grains_.position(k);
    if (!is_in_ball_way(ball, position, grains_.radius[k])) continue;
    ball.near_sand = 1;
    const glm::vec2 impulse =
        ball_impulse(ball, forces.side, dt, position, grains_.velocity(k), grains_.radius[k]);
    grains_.vx[k] += impulse.x;
    grains_.vy[k] += impulse.y;
    given += impulse;
  }
  move_ball(dt, given / ball.mass, ball);
}

void Dem::step(const Forces& forces, float dt, const VectorField* drive) {
  assert(dt > 0 && forces.damping >= 0);
  const Roughness roughness = roughness_of(forces);
  if (roughness != grains_.roughness()) edit().set_roughness(roughness);
  if (grains_.size() == 0) return;
  const bool sorted = sort_if_due(forces, dt);
  grains_.x.pad(kFarAway);

  const int patches = patches_of(grains_.size());
  neighbours_.resize(std::max(patches, count_of(neighbours_)));
  motions_.resize(patches);
  std::atomic<bool> crushed = false;
  if (cutoff_.later_only) {
    crushed = sorted && !find_pairs();
    step_pairs(forces, dt, drive);
  } else {
    balanced_for(patches, kMinPatches, [&](int begin, int end) {
      for (int patch = begin; patch < end; ++patch) {
        if (sorted && !list_neighbours(patch)) crushed = true;
        motions_[patch] = step_patch(grains_, patch, neighbours_[patch], forces, dt, drive, spare_);
      }
    });
  }
  for (const auto column : {&Particles::x, &Particles::y, &Particles::vx, &Particles::vy}) {
    std::swap(grains_.*column, spare_.*column);
  }
  if (grains_.friction) std::swap(grains_.friction->spin, spare_.friction->spin);
  last_move_ = std::ranges::max(motions_, {}, &PatchMotion::top_speed).top_speed * dt;
  for (const PatchMotion& motion : motions_) sheared_ += motion.shear * dt / to_float(grains_.size());
  assert(std::isfinite(last_move_));
  travelled_ += last_move_;
  careful_steps_ = crushed ? kStepsAfterCrush : std::max(careful_steps_ - 1, 0);
  if (crushed) cutoff_.skin = 0;
}

}  // namespace sandreel
