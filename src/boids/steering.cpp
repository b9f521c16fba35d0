#include "boids/steering.hpp"

#include <algorithm>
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
constexpr float kTinySpeed = 1e-6F;

// A wall is avoided harder than a boid, since it does not give way.
constexpr float kWallUrge = 2;

struct Arrow {
  Real x, y;
};

HWY_INLINE Arrow plus(Arrow arrow, Real times, Arrow other) {
  return {hn::MulAdd(times, other.x, arrow.x), hn::MulAdd(times, other.y, arrow.y)};
}
HWY_INLINE Arrow minus(Arrow arrow, Arrow other) { return {arrow.x - other.x, arrow.y - other.y}; }
HWY_INLINE Arrow scaled(Arrow arrow, Real times) { return {arrow.x * times, arrow.y * times}; }
HWY_INLINE Real dot(Arrow arrow, Arrow other) { return hn::MulAdd(arrow.x, other.x, arrow.y * other.y); }
HWY_INLINE Real length(Arrow arrow) { return hn::Sqrt(dot(arrow, arrow) + all(kTinySquare)); }
HWY_INLINE Arrow unit(Arrow arrow) { return scaled(arrow, all(1) / length(arrow)); }
HWY_INLINE Arrow limited(Arrow arrow, Real most) {
  return scaled(arrow, hn::Min(most / length(arrow), all(1)));
}
HWY_INLINE Arrow choose(Truth first, Arrow arrow, Arrow other) {
  return {hn::IfThenElse(first, arrow.x, other.x), hn::IfThenElse(first, arrow.y, other.y)};
}

/// Sums over the neighbours that a boid sees.
struct Sight {
  Arrow crowding;  ///< Away from each that is too near, from 1 when it touches to 0.
  Arrow course;
  Arrow offset;
  Real count;
};

HWY_INLINE Sight look_around(const Grains& boids, Arrow at, std::span<const std::int32_t> others,
                             const FlockRules& rules) {
  const float* x = boids.x.data();
  const float* y = boids.y.data();
  const float* course_x = boids.heading->x.data();
  const float* course_y = boids.heading->y.data();
  const Real sight_squared = all(rules.perception * rules.perception);
  const Real inverse_space = all(1 / std::max(rules.personal_space, 1e-9F));
  const Arrow none{all(0), all(0)};
  Sight sight{none, none, none, all(0)};
  for (const std::ptrdiff_t other : others) {
    const Arrow offset{load(x + other) - at.x, load(y + other) - at.y};
    const Real squared = hn::MulAdd(offset.x, offset.x, hn::MulAdd(offset.y, offset.y, all(kTinySquare)));
    const Real seen = hn::IfThenElseZero(squared < sight_squared, all(1));
    const Real push = hn::Min(inverse_space - hn::ApproximateReciprocalSqrt(squared), all(0));
    sight.crowding = plus(sight.crowding, push, offset);
    sight.course = plus(sight.course, seen, {load(course_x + other), load(course_y + other)});
    sight.offset = plus(sight.offset, seen, offset);
    sight.count += seen;
  }
  return sight;
}

HWY_INLINE Real off_walls(Real position, float side, const FlockRules& rules) {
  const Real inverse_margin = all(2 / std::max(rules.personal_space, 1e-9F));
  const auto urge = [&](Real gap)
                        HWY_ATTR { return hn::Max(hn::NegMulAdd(gap, inverse_margin, all(1)), all(0)); };
  return urge(position) - urge(all(side) - position);
}

/// A direction of the boid's own, for when nothing else gives one.
HWY_INLINE Arrow whim(Whole tag) {
  const auto part = [&](std::int32_t factor) HWY_ATTR {
    const Whole bits = ((tag & whole(1023)) * whole(factor)) & whole(1023);
    return hn::ConvertTo(kReals, bits) - all(511.5F);
  };
  return unit({part(773), part(583)});
}

HWY_INLINE Arrow wanted_velocity(Arrow at, Arrow course, const Sight& sight, Arrow guide,
                                 const FlockRules& rules) {
  Arrow wanted = plus(guide, all(rules.cruise_speed), course);
  wanted = plus(wanted, all(rules.separation), limited(sight.crowding, all(1)));
  wanted =
      plus(wanted, all(rules.alignment), minus(unit(plus(sight.course, all(kTinySpeed), course)), course));
  wanted =
      plus(wanted, all(rules.cohesion) / hn::MulAdd(sight.count, all(rules.perception), all(kTinySquare)),
           sight.offset);
  return plus(wanted, all(kWallUrge * std::max(rules.cruise_speed, rules.separation)),
              {off_walls(at.x, rules.box.x, rules), off_walls(at.y, rules.box.y, rules)});
}

/// Turns towards `velocity` by no more than an angle, and takes as much of its speed as lies that way.
HWY_INLINE Arrow fly(Arrow heading, Truth free_to_turn, Arrow velocity, glm::vec2 most_turn,
                     const FlockRules& rules) {
  const Arrow left{hn::Neg(heading.y), heading.x};
  const Arrow towards = unit(plus(velocity, all(kTinySpeed / 100), heading));
  const Arrow hard_over =
      plus(scaled(heading, all(most_turn.x)), hn::CopySign(all(most_turn.y), dot(towards, left)), left);
  const Arrow way =
      choose(hn::Or(free_to_turn, dot(towards, heading) > all(most_turn.x)), towards, hard_over);
  return scaled(way, clamp(dot(velocity, way), all(rules.cruise_speed), all(rules.top_speed)));
}

}  // namespace

void steer_blocks(const Grains& boids, int patch, const NeighbourList& neighbours, const PatchVectors& guide,
                  FlockRules rules, float dt, Grains& next) {
  const float angle = std::min(rules.turn_rate * dt, std::numbers::pi_v<float>);
  const glm::vec2 most_turn(std::cos(angle), std::sin(angle));
  const Real eagerness = all(dt / std::max(rules.reaction, dt));
  const Real yielding = all(dt / std::max(rules.resolve, dt));
  const std::int32_t* list = neighbours.data();
  const int begin = patch * kPatchGrains;
  for (int first = begin; first < std::min(begin + kPatchGrains, boids.size()); first += lanes()) {
    const Arrow at{load(&boids.x[first]), load(&boids.y[first])};
    const Arrow velocity{load(&boids.vx[first]), load(&boids.vy[first])};
    const Truth still = length(velocity) < all(kTinySpeed);
    const Arrow heading = choose(still, whim(load(&boids.tag[first])), unit(velocity));
    const Arrow kept{load(&boids.heading->x[first]), load(&boids.heading->y[first])};
    const Arrow course = choose(dot(kept, kept) > all(0), kept, heading);
    const Sight sight = look_around(boids, at, take_block(list), rules);

    const Arrow asked{load(&guide.x[first - begin]), load(&guide.y[first - begin])};
    const Arrow change = scaled(minus(wanted_velocity(at, course, sight, asked, rules), velocity), eagerness);
    const Arrow steered = plus(velocity, all(1), limited(change, all(rules.steering * dt)));
    const Truth exists = hn::RebindMask(kReals, hn::Iota(kWholes, 0) < whole(boids.size() - first));
    const Arrow flown = choose(exists, fly(heading, still, steered, most_turn, rules), {all(0), all(0)});

    const Arrow new_course = unit(plus(course, yielding, minus(unit(flown), course)));
    hn::Store(new_course.x, kReals, &next.heading->x[first]);
    hn::Store(new_course.y, kReals, &next.heading->y[first]);
    const Arrow moved = plus(at, all(dt), flown);
    hn::Store(clamp(moved.x, all(0), all(rules.box.x)), kReals, &next.x[first]);
    hn::Store(clamp(moved.y, all(0), all(rules.box.y)), kReals, &next.y[first]);
    hn::Store(flown.x, kReals, &next.vx[first]);
    hn::Store(flown.y, kReals, &next.vy[first]);
  }
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(steer_blocks);

void steer_patch(const Grains& boids, int patch, const NeighbourList& neighbours, const PatchVectors& guide,
                 const FlockRules& rules, float dt, Grains& next) {
  HWY_DYNAMIC_DISPATCH(steer_blocks)(boids, patch, neighbours, guide, rules, dt, next);
}

}  // namespace sandreel
#endif
