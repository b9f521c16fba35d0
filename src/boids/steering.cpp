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

#include "shaders/rules/boids.glsl"

/// One component of a pseudo-random direction.
HWY_INLINE Real scrambled(IntVec tag, std::int32_t factor) {
  const IntVec bits = ((tag & broadcast_int(1023)) * broadcast_int(factor)) & broadcast_int(1023);
  return hn::ConvertTo(kFloats, bits) - broadcast(511.5F);
}

void steer_blocks(const Particles& boids, int patch, const NeighbourList& neighbours,
                  const PatchVectors& guide, FlockRules rules, float dt, Particles& next) {
  const glm::vec2 turn = tightest_turn(rules, dt);
  const float* x = boids.x.data();
  const float* y = boids.y.data();
  const float* heading_x = boids.heading->x.data();
  const float* heading_y = boids.heading->y.data();
  const std::int32_t* list = neighbours.data();
  const int begin = patch * kPatchSize;
  for (int first = begin; first < std::min(begin + kPatchSize, boids.size()); first += lanes()) {
    Boid block{load(x, y, first), load(boids.vx.data(), boids.vy.data(), first),
               load(heading_x, heading_y, first)};
    NeighbourSums sums{{0, 0}, {0, 0}, {0, 0}, 0};
    for (const std::ptrdiff_t other : take_block(list))
      add_neighbour(rules, load(x, y, other) - block.position, load(heading_x, heading_y, other), sums);
    const IntVec tag = load(&boids.tag[first]);
    steer(rules, dt, turn, sums, load(guide.x.data(), guide.y.data(), first - begin),
          {scrambled(tag, 773), scrambled(tag, 583)}, block);

    // The padding must stay finite, since it is read as a neighbour.
    const Mask exists = first_lanes(boids.size() - first);
    store(where(exists, block.mean_heading.x), &next.heading->x[first]);
    store(where(exists, block.mean_heading.y), &next.heading->y[first]);
    store(where(exists, block.position.x), &next.x[first]);
    store(where(exists, block.position.y), &next.y[first]);
    store(where(exists, block.velocity.x), &next.vx[first]);
    store(where(exists, block.velocity.y), &next.vy[first]);
  }
}

}  // namespace
}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(steer_blocks);

glm::vec2 tightest_turn(const FlockRules& rules, float dt) {
  const float angle = std::min(rules.turn_rate * dt, std::numbers::pi_v<float>);
  return {std::cos(angle), std::sin(angle)};
}

void steer_patch(const Particles& boids, int patch, const NeighbourList& neighbours,
                 const PatchVectors& guide, const FlockRules& rules, float dt, Particles& next) {
  assert(boids.heading && next.heading && next.size() == boids.size());
  HWY_DYNAMIC_DISPATCH(steer_blocks)(boids, patch, neighbours, guide, rules, dt, next);
}

}  // namespace sandreel
#endif
