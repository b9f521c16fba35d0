#include "boids/steering.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "boids/steering.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set

#include "particles/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {
namespace {

constexpr float kTinySquare = 1e-20F;

struct Vec2 {
  FloatVec x, y;
};

HWY_INLINE Vec2 plus(Vec2 vector, FloatVec times, Vec2 other) {
  return {hn::MulAdd(times, other.x, vector.x), hn::MulAdd(times, other.y, vector.y)};
}
HWY_INLINE Vec2 minus(Vec2 vector, Vec2 other) { return {vector.x - other.x, vector.y - other.y}; }
HWY_INLINE Vec2 scaled(Vec2 vector, FloatVec times) { return {vector.x * times, vector.y * times}; }
HWY_INLINE FloatVec dot(Vec2 vector, Vec2 other) { return hn::MulAdd(vector.x, other.x, vector.y * other.y); }
HWY_INLINE FloatVec length(Vec2 vector) { return hn::Sqrt(dot(vector, vector) + broadcast(kTinySquare)); }
HWY_INLINE Vec2 unit(Vec2 vector) { return scaled(vector, broadcast(1) / length(vector)); }
HWY_INLINE Vec2 limited(Vec2 vector, FloatVec max) {
  return scaled(vector, hn::Min(max / length(vector), broadcast(1)));
}
HWY_INLINE Vec2 select(Mask first, Vec2 vector, Vec2 other) {
  return {hn::IfThenElse(first, vector.x, other.x), hn::IfThenElse(first, vector.y, other.y)};
}

/// Sums over the neighbours that a boid sees.
struct NeighbourSums {
  Vec2 crowding;  ///< Away from each that is too near, from 1 when it touches to 0.
  Vec2 mean_heading;
  Vec2 offset;
  FloatVec count;
};

HWY_INLINE NeighbourSums sum_neighbours(const Particles& boids, Vec2 at, std::span<const std::int32_t> others,
                                        const FlockRules& rules) {
  const float* x = boids.x.data();
  const float* y = boids.y.data();
  const float* heading_x = boids.heading->x.data();
  const float* heading_y = boids.heading->y.data();
  const FloatVec perception_squared = broadcast(rules.perception * rules.perception);
  const FloatVec inverse_space = broadcast(1 / std::max(rules.personal_space, 1e-9F));
  const Vec2 none{broadcast(0), broadcast(0)};
  NeighbourSums sums{none, none, none, broadcast(0)};
  for (const std::ptrdiff_t other : others) {
    const Vec2 offset{load(x + other) - at.x, load(y + other) - at.y};
    const FloatVec squared =
        hn::MulAdd(offset.x, offset.x, hn::MulAdd(offset.y, offset.y, broadcast(kTinySquare)));
    const FloatVec seen = hn::IfThenElseZero(squared < perception_squared, broadcast(1));
    const FloatVec push = hn::Min(inverse_space - hn::ApproximateReciprocalSqrt(squared), broadcast(0));
    sums.crowding = plus(sums.crowding, push, offset);
    sums.mean_heading = plus(sums.mean_heading, seen, {load(heading_x + other), load(heading_y + other)});
    sums.offset = plus(sums.offset, seen, offset);
    sums.count += seen;
  }
  return sums;
}

HWY_INLINE FloatVec wall_avoidance(FloatVec position, float side, const FlockRules& rules) {
  const FloatVec inverse_margin = broadcast(2 / std::max(rules.personal_space, 1e-9F));
  const auto push = [&](FloatVec gap) HWY_ATTR {
    return hn::Max(hn::NegMulAdd(gap, inverse_margin, broadcast(1)), broadcast(0));
  };
  return push(position) - push(broadcast(side) - position);
}

/// A pseudo-random direction, for a boid that has no velocity.
HWY_INLINE Vec2 fallback_heading(IntVec tag) {
  const auto part = [&](std::int32_t factor) HWY_ATTR {
    const IntVec bits = ((tag & broadcast_int(1023)) * broadcast_int(factor)) & broadcast_int(1023);
    return hn::ConvertTo(kFloats, bits) - broadcast(511.5F);
  };
  return unit({part(773), part(583)});
}

HWY_INLINE Vec2 wanted_velocity(Vec2 at, Vec2 mean_heading, const NeighbourSums& sums, Vec2 guide,
                                const FlockRules& rules) {
  Vec2 wanted = plus(guide, broadcast(rules.cruise_speed), mean_heading);
  wanted = plus(wanted, broadcast(rules.separation), limited(sums.crowding, broadcast(1)));
  wanted = plus(wanted, broadcast(rules.alignment),
                minus(unit(plus(sums.mean_heading, broadcast(kTinySpeed), mean_heading)), mean_heading));
  wanted = plus(
      wanted,
      broadcast(rules.cohesion) / hn::MulAdd(sums.count, broadcast(rules.perception), broadcast(kTinySquare)),
      sums.offset);
  return plus(wanted, broadcast(kWallAvoidance * std::max(rules.cruise_speed, rules.separation)),
              {wall_avoidance(at.x, rules.box.x, rules), wall_avoidance(at.y, rules.box.y, rules)});
}

/// Turns towards `velocity` by at most `max_turn` (a cosine and a sine), and keeps the part of it along the
/// new heading.
HWY_INLINE Vec2 limit_turn(Vec2 heading, Mask free_to_turn, Vec2 velocity, glm::vec2 max_turn,
                           const FlockRules& rules) {
  const Vec2 left{hn::Neg(heading.y), heading.x};
  const Vec2 towards = unit(plus(velocity, broadcast(kTinySpeed / 100), heading));
  const Vec2 tightest_turn = plus(scaled(heading, broadcast(max_turn.x)),
                                  hn::CopySign(broadcast(max_turn.y), dot(towards, left)), left);
  const Vec2 direction =
      select(hn::Or(free_to_turn, dot(towards, heading) > broadcast(max_turn.x)), towards, tightest_turn);
  return scaled(direction,
                clamp(dot(velocity, direction), broadcast(rules.cruise_speed), broadcast(rules.top_speed)));
}

}  // namespace

void steer_blocks(const Particles& boids, int patch, const NeighbourList& neighbours,
                  const PatchVectors& guide, FlockRules rules, float dt, Particles& next) {
  const float angle = std::min(rules.turn_rate * dt, std::numbers::pi_v<float>);
  const glm::vec2 max_turn(std::cos(angle), std::sin(angle));
  const FloatVec response = broadcast(dt / std::max(rules.reaction, dt));
  const FloatVec smoothing = broadcast(dt / std::max(rules.heading_time, dt));
  const std::int32_t* list = neighbours.data();
  const int begin = patch * kPatchSize;
  for (int first = begin; first < std::min(begin + kPatchSize, boids.size()); first += lanes()) {
    const Vec2 at{load(&boids.x[first]), load(&boids.y[first])};
    const Vec2 velocity{load(&boids.vx[first]), load(&boids.vy[first])};
    const Mask still = length(velocity) < broadcast(kTinySpeed);
    const Vec2 heading = select(still, fallback_heading(load(&boids.tag[first])), unit(velocity));
    const Vec2 stored{load(&boids.heading->x[first]), load(&boids.heading->y[first])};
    const Vec2 mean_heading = select(dot(stored, stored) > broadcast(0), stored, heading);
    const NeighbourSums sums = sum_neighbours(boids, at, take_block(list), rules);

    const Vec2 guided{load(&guide.x[first - begin]), load(&guide.y[first - begin])};
    const Vec2 change =
        scaled(minus(wanted_velocity(at, mean_heading, sums, guided, rules), velocity), response);
    const Vec2 steered = plus(velocity, broadcast(1), limited(change, broadcast(rules.steering * dt)));
    const Mask exists = hn::RebindMask(kFloats, hn::Iota(kInts, 0) < broadcast_int(boids.size() - first));
    const Vec2 new_velocity =
        select(exists, limit_turn(heading, still, steered, max_turn, rules), {broadcast(0), broadcast(0)});

    const Vec2 new_mean_heading =
        unit(plus(mean_heading, smoothing, minus(unit(new_velocity), mean_heading)));
    hn::Store(new_mean_heading.x, kFloats, &next.heading->x[first]);
    hn::Store(new_mean_heading.y, kFloats, &next.heading->y[first]);
    const Vec2 moved = plus(at, broadcast(dt), new_velocity);
    hn::Store(clamp(moved.x, broadcast(0), broadcast(rules.box.x)), kFloats, &next.x[first]);
    hn::Store(clamp(moved.y, broadcast(0), broadcast(rules.box.y)), kFloats, &next.y[first]);
    hn::Store(new_velocity.x, kFloats, &next.vx[first]);
    hn::Store(new_velocity.y, kFloats, &next.vy[first]);
  }
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(steer_blocks);

void steer_patch(const Particles& boids, int patch, const NeighbourList& neighbours,
                 const PatchVectors& guide, const FlockRules& rules, float dt, Particles& next) {
  assert(boids.heading && next.heading && next.size() == boids.size());
  HWY_DYNAMIC_DISPATCH(steer_blocks)(boids, patch, neighbours, guide, rules, dt, next);
}

}  // namespace sandreel
#endif
