#include "pour/heap.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <functional>
#include <utility>

#include "dem/stepping.hpp"

namespace sandreel {
namespace {

// A heap bears its own weight, so its grains are stiffer than held ones; and finer grains lie more of them
// deep.
constexpr float kStiffnessGain = 3.2F;
constexpr float kCoarseRadius = 0.0033F;  // heights: finer grains than this are stiffer still
constexpr float kStiffeningRate = 3;      // 1/s: a heap that stiffened suddenly would jump

constexpr float kFloorDepth = 3.2F;    // largest radii below the frame, so that grains drain unseen
constexpr float kDrainedBelow = 1.5F;  // likewise, above the floor
constexpr float kOtherSize = 0.1F;     // grains that differ by more cannot share a heap
constexpr float kOverflow = 1.4F;      // over the limit: higher up, sand falls behind the heap

constexpr float kHardestLanding = 0.2F;        // over the speed of sound in the heap
constexpr float kLongestBacktrack = 1.F / 30;  // seconds
constexpr float kPaneDrag = 5;                 // 1/s, for a friction of 1
constexpr float kHeapTopSpeed = 8;             // heights/s

// It sleeps when, in so many seconds, its grains move less than this on average and at most, in diameters.
constexpr float kRestSeconds = 0.25F;
constexpr float kRestingMean = 0.01F;
constexpr float kRestingMost = 0.5F;

}  // namespace

AirGrain Heap::grain(int index) const {
  const Particles& grains = dem_.grains();
  return {lying_[grains.tag[index]],
          origin_ + grains.position(index),
          grains.velocity(index),
          grains.radius[index],
          1,
          Flight::kSpilled};
}

void Heap::wake() {
  awake_ = size() > 0;
  since_check_ = 0;
}

void Heap::survey() { surface_.survey(dem_.grains(), {width_, 0}, 2 * (1 + kOtherSize) * largest_radius_); }

void Heap::spill(const std::function<bool(glm::vec2, float)>& which, Air& air) {
  std::vector<int> spilled;
  for (int k = 0; k < size(); ++k) {
    if (!which(dem_.grains().position(k), dem_.grains().radius[k])) continue;
    air.push_back(grain(k));
    spilled.push_back(k);
  }
  dem_.edit().erase(spilled);
  wake();
}

/// The grains stay where they are.
void Heap::move_floor(glm::vec2 origin, float width, Air& air) {
  spill(
      [&](glm::vec2 position, float radius) {
        const glm::vec2 at = origin_ + position - origin;
        return std::min({at.x, at.y, width - at.x}) < radius / 2;
      },
      air);
  Particles& grains = dem_.edit();
  for (int k = 0; k < grains.size(); ++k) {
    const glm::vec2 at = origin_ + grains.position(k) - origin;
    grains.x[k] = at.x;
    grains.y[k] = at.y;
  }
  origin_ = origin;
  width_ = width;
}

void Heap::begin_step(const HeapRules& rules, float seconds, Air& air) {
  if (awake_ || count_of(lying_) != size()) {
    Particles& grains = dem_.edit();
    spare_lying_.clear();
    for (int k = 0; k < grains.size(); ++k) {
      spare_lying_.push_back(lying_[std::exchange(grains.tag[k], k)]);
    }
    lying_.swap(spare_lying_);
  }
  for (int k = 0; k < size(); ++k)
    lying_[dem_.grains().tag[k]].start_at(origin_ + dem_.grains().position(k), dem_.grains().radius[k]);

  const float fineness = std::max(kCoarseRadius / rules.mean_radius, 1.F);
  const float stiffness = kStiffnessGain * fineness * fineness * rules.physics.stiffness;
  if (rules == rules_ && stiffness == stiffness_) return;
  rules_ = rules;
  const auto differs = [](float now, float then) { return std::abs(now - then) > kOtherSize * then; };
  if (!rules.physics.floor || differs(rules.mean_radius, mean_radius_) ||
      differs(rules.largest_radius, largest_radius_))
    spill([](glm::vec2, float) { return true; }, air);
  if (size() == 0) {
    mean_radius_ = rules.mean_radius;
    largest_radius_ = rules.largest_radius;
  }
  stiffness_ =
      size() == 0 ? stiffness : std::min(stiffness, stiffness_ * std::exp(kStiffeningRate * seconds));
  const glm::vec2 origin = rules.stage.min - glm::vec2(0, kFloorDepth * largest_radius_);
  if (const float width = rules.stage.max.x - origin.x; origin != origin_ || width != width_)
    move_floor(origin, width, air);
  wake();
  survey();
}

/// A grain stops at the last place on its path that has room. If there is none, it falls on behind the heap.
void Heap::land(float highest, Air& air) {
  landing_.clear();
  for (int k = 0; k < count_of(air); ++k) {
    const AirGrain& grain = air[k];
    const float y = grain.position.y - origin_.y;
    // Where the picture is cropped, part of it lies below the floor.
    const bool passing = grain.flight >= Flight::kSpilled || (grain.poured() && rules_.stage.min.y > 0);
    if (!passing && y < highest && grain.velocity.y < 0) landing_.push_back({-y, k});
  }
  std::ranges::stable_sort(landing_, std::greater{}, &Candidate::urgency);
  // A harder impact would drive these grains through each other. The rest of its energy is lost.
  const float hardest = kHardestLanding * 2 * mean_radius_ * std::sqrt(stiffness_);
  for (const Candidate& candidate : landing_) {
    AirGrain& grain = air[candidate.index];
    glm::vec2 at = grain.position - origin_;
    const float surface = surface_.top_at(at.x);
    if (at.y > surface + 3 * grain.radius || surface_.height_at(at.x) > highest) continue;
    const float speed = glm::length(grain.velocity);
    const auto fits = [&] {
      const float margin = 0.9F * grain.radius;
      return at.y > std::max(margin, surface - 6 * grain.radius) && at.x > margin && at.x < width_ - margin &&
             surface_.has_room(dem_.grains(), at, grain.radius);
    };
    at.x = std::clamp(at.x, grain.radius, std::max(width_ - grain.radius, grain.radius));
    float back = 0;
    for (; back <= speed * kLongestBacktrack && !fits(); back += grain.radius / 2)
      at -= grain.velocity * (grain.radius / 2 / speed);
    if (back > speed * kLongestBacktrack || grain.radius > (1 + kOtherSize) * largest_radius_) continue;
    dem_.edit().add(at, grain.velocity * std::min(hardest / speed, 1.F), grain.radius, count_of(lying_));
    lying_.push_back({grain, at});
    surface_.add_last(dem_.grains());
    grain.flight = Flight::kEnded;
    wake();
  }
}

void Heap::step(float seconds, const std::function<bool()>& interrupted) {
  Physics physics = rules_.physics;
  physics.stiffness = stiffness_;
  const int substeps = static_cast<int>(std::ceil(seconds / longest_substep(physics)));
  const float dt = seconds / to_float(substeps);
  const ContactLaw law = stable_values(physics, dt, dt, mean_radius_).contact;

  // The heap lies between two panes, which rub on packed sand and not on grains that bounce above it.
  Particles& grains = dem_.edit();
  const float drag = air_drag(physics) + kPaneDrag * physics.friction;
  float top = 0;
  for (int k = 0; k < grains.size(); ++k) {
    grains.coupling[k] = grains.y[k] < surface_.top_at(grains.x[k]) ? 1 : air_drag(physics) / drag;
    top = std::max(top, grains.y[k]);
    if (grains.friction) lying_[grains.tag[k]].angle += grains.friction->spin[k] * seconds / grains.radius[k];
  }
  // The sort is quicker in a low box.
  const float ceiling = std::max(rules_.stage.max.y + kHeadroom - origin_.y, top);
  const glm::vec2 box(width_, std::min(top + kHeapTopSpeed * seconds + 2 * largest_radius_, ceiling));
  const Forces forces{box, law, against_a_wall(law), physics.gravity, drag, kHeapTopSpeed};
  for (int substep = 0; substep < substeps && !interrupted(); ++substep) dem_.step(forces, dt);
}

void Heap::sleep_if_at_rest(float seconds) {
  since_check_ += seconds;
  if (since_check_ < kRestSeconds) return;
  since_check_ = 0;
  Particles& grains = dem_.edit();
  float total = 0;
  float most = 0;
  for (int k = 0; k < grains.size(); ++k) {
    const glm::vec2 before = std::exchange(lying_[grains.tag[k]].rest_position, grains.position(k));
    const float moved = glm::distance(before, grains.position(k)) / (2 * mean_radius_);
    total += moved;
    most = std::max(most, moved);
  }
  awake_ = total > kRestingMean * to_float(size()) || most > kRestingMost;
  for (int k = 0; k < grains.size() && !awake_; ++k) grains.vx[k] = grains.vy[k] = 0;
}

void Heap::update(float limit, float seconds, const std::function<bool()>& interrupted, Air& air) {
  if (!rules_.physics.floor) return;
  const float depth = kFloorDepth * largest_radius_;
  drain_.update(surface_, width_, depth + limit, 2 * mean_radius_, seconds);
  if (drain_.open() && rules_.physics.gravity > 0) {
    spill([&](glm::vec2 at, float) { return at.y < kDrainedBelow * largest_radius_ && drain_.open_at(at.x); },
          air);
  }
  if (awake_) {
    step(seconds, interrupted);
    sleep_if_at_rest(seconds);
    survey();
  }
  land(depth + kOverflow * limit, air);
}

void Heap::kick(const KickRule& kick_at, std::uint64_t stream) {
  Particles& grains = dem_.edit();
  for (int k = 0; k < grains.size(); ++k) {
    const Kick kick = kick_at(origin_ + grains.position(k), hash_unit(lying_[grains.tag[k]].id, stream));
    if (kick.seconds == 0) continue;
    grains.vx[k] += kick.velocity.x;
    grains.vy[k] += kick.velocity.y;
    wake();
  }
}

}  // namespace sandreel
