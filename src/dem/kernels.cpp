#include "dem/kernels.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>

#include "particles/field_sampling.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dem/kernels.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set

#include <hwy/cache_control.h>

#include "dem/contacts_inl.hpp"
#include "particles/neighbours_inl.hpp"
#include "particles/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {
namespace {

// Drag would take speeds down into denormal numbers, which are very slow.
constexpr float kMinSpeed = 1e-12F;

/// What acts on the grains of a patch. Each pass over the patch is short, so that the processor can
/// work on several blocks at once.
struct Loads {
  PatchVectors force;
  PatchArray<float> torque;
  PatchArray<float> crushed;  ///< Only with friction.
};

struct Patch {
  int begin;
  int end;
};

/// Asks for the memory that later passes will need, while the contacts keep the processor busy.
class Prefetcher {
 public:
  Prefetcher(const Particles& grains, const Particles& next, const Forces& forces)
      : columns_{grains.coupling.data(), next.x.data(), next.y.data(), next.vx.data(), next.vy.data()} {
    if (forces.drive == nullptr) return;
    field_ = forces.drive->row(0);
    stride_ = forces.drive->stride();
    scale_ = glm::vec2(forces.drive->size().width, forces.drive->size().height) / forces.box;
  }

  HWY_INLINE void for_block(const Columns& grains, int first) const {
    for (const float* column : columns_) hwy::Prefetch(column + first);
    if (field_ == nullptr) return;
    const glm::ivec2 cell(glm::vec2(grains.x[first], grains.y[first]) * scale_);
    const float* above = field_ + (cell.y + 1) * stride_ + std::ptrdiff_t{2} * cell.x;
    hwy::Prefetch(above);
    hwy::Prefetch(above + kMaxLanes);
  }

 private:
  std::array<const float*, 5> columns_;
  const float* field_ = nullptr;
  std::ptrdiff_t stride_ = 0;
  glm::vec2 scale_{};
};

HWY_INLINE Block load_block(const Columns& grains, int first, bool rough) {
  return {first,
          load(grains.x + first),
          load(grains.y + first),
          load(grains.vx + first),
          load(grains.vy + first),
          load(grains.radius + first),
          rough ? load(grains.spin + first) : broadcast(0),
          broadcast(0),
          broadcast(0),
          broadcast(0),
          broadcast(0)};
}

HWY_INLINE void store_block(const Block& block, Patch patch, Loads& loads) {
  hn::Store(block.force_x, kFloats, &loads.force.x[block.first - patch.begin]);
  hn::Store(block.force_y, kFloats, &loads.force.y[block.first - patch.begin]);
  hn::Store(block.torque, kFloats, &loads.torque[block.first - patch.begin]);
}

HWY_INLINE FloatVec plain_wall(const ContactLaw& law, FloatVec overlap, FloatVec parting_speed) {
  const FloatVec push =
      hn::NegMulAdd(broadcast(law.dashpot), parting_speed, broadcast(law.stiffness) * overlap);
  return hn::IfThenElseZero(overlap > broadcast(0), hn::Max(push, broadcast(0)));
}

HWY_INLINE FloatVec plain_walls(const ContactLaw& law, float side, FloatVec position, FloatVec speed,
                                FloatVec radius) {
  return plain_wall(law, radius - position, speed) -
         plain_wall(law, radius + position - broadcast(side), hn::Neg(speed));
}

HWY_NOINLINE void sum_plain_contacts(Columns grains, Patch patch, const std::int32_t* list, Forces forces,
                                     Prefetcher prefetcher, Loads& loads) {
  for (int first = patch.begin; first < patch.end; first += lanes()) {
    prefetcher.for_block(grains, first);
    Block block = load_block(grains, first, false);
    add_plain_pairs(grains, forces.pair, forces.gravity, take_block(list), block);
    block.force_x += plain_walls(forces.wall, forces.box.x, block.x, block.vx, block.radius);
    block.force_y += plain_walls(forces.wall, forces.box.y, block.y, block.vy, block.radius);
    store_block(block, patch, loads);
  }
}

template <bool kRough>
HWY_NOINLINE void sum_contacts(Particles& grains, Patch patch, const std::int32_t* list, Forces forces,
                               float dt, Prefetcher prefetcher, Loads& loads) {
  const Columns columns(grains);
  const LawVectors pair = broadcast_law(forces.pair, dt);
  const LawVectors wall = broadcast_law(forces.wall, dt);

  const Cutoff touching{forces.pair.range()};
  std::array<std::int32_t, kMaxOffsets> near;
  BlockMemory::Entries entries;
  for (int first = patch.begin; first < patch.end; first += lanes()) {
    prefetcher.for_block(columns, first);
    const std::size_t count = keep_neighbours(grains, touching, first, take_block(list), near.data());
    Block block = load_block(columns, first, kRough);
    if constexpr (kRough) {
      BlockMemory memory(grains.friction->contacts, first, entries);
      add_pairs(columns, pair, forces.gravity, {near.data(), count}, &memory, block);
      add_walls(wall, forces.box, &memory, block);
      memory.commit();
      hn::Store(block.crushed, kFloats, &loads.crushed[first - patch.begin]);
    } else {
      add_pairs(columns, pair, forces.gravity, {near.data(), count}, nullptr, block);
      add_walls(wall, forces.box, nullptr, block);
    }
    store_block(block, patch, loads);
  }
}

/// Moves along one axis. A centre that would pass through a wall stops at it.
HWY_INLINE void drift(FloatVec position, FloatVec speed, float dt, float side, float* new_position,
                      float* new_speed) {
  const FloatVec unbounded = hn::MulAdd(speed, broadcast(dt), position);
  const FloatVec bounded = clamp(unbounded, broadcast(0), broadcast(side));
  const Mask moving = hn::And(unbounded == bounded, hn::Abs(speed) > broadcast(kMinSpeed));
  hn::Store(bounded, kFloats, new_position);
  hn::Store(hn::IfThenElseZero(moving, speed), kFloats, new_speed);
}

/// Symplectic Euler.
HWY_NOINLINE PatchMotion integrate(const Particles& grains, Patch patch, const Loads& loads, Forces forces,
                                   float dt, Particles& next) {
  const Columns now(grains);
  const float* coupling = grains.coupling.data();
  const std::array out{next.x.data(), next.y.data(), next.vx.data(), next.vy.data(),
                       next.friction ? next.friction->spin.data() : nullptr};
  const bool rough = grains.friction.has_value();
  const bool watch_shear = forces.overdamped(dt);
  const FloatVec top_speed = broadcast(forces.top_speed);
  FloatVec fastest = broadcast(0);
  FloatVec shear = broadcast(0);
  for (int first = patch.begin; first < patch.end; first += lanes()) {
    const int k = first - patch.begin;
    const FloatVec kept =
        broadcast(1) / hn::MulAdd(load(coupling + first), broadcast(forces.damping * dt), broadcast(1));
    FloatVec vx = hn::MulAdd(load(&loads.force.x[k]), broadcast(dt), load(now.vx + first)) * kept;
    FloatVec vy =
        hn::MulAdd(load(&loads.force.y[k]) - broadcast(forces.gravity), broadcast(dt), load(now.vy + first)) *
        kept;
    const Mask exists = hn::RebindMask(kFloats, hn::Iota(kInts, 0) < broadcast_int(patch.end - first));
    const FloatVec squared = hn::IfThenElseZero(exists, hn::MulAdd(vx, vx, vy * vy));
    fastest = hn::Max(fastest, squared);
    if (watch_shear) {
      const FloatVec relative = hn::AbsDiff(load(now.vx + first), load(now.vx + first + 1)) +
                                hn::AbsDiff(load(now.vy + first), load(now.vy + first + 1));
      const Mask has_next = hn::RebindMask(kFloats, hn::Iota(kInts, 1) < broadcast_int(patch.end - first));
      shear += hn::IfThenElseZero(has_next, hn::Min(relative, load(now.radius + first) * broadcast(1 / dt)));
    }
    if (any(squared > top_speed * top_speed)) {
      const FloatVec slowing = top_speed / hn::Max(hn::Sqrt(squared), top_speed);
      vx *= slowing;
      vy *= slowing;
    }
    drift(load(now.x + first), hn::IfThenElseZero(exists, vx), dt, forces.box.x, out[0] + first,
          out[2] + first);
    drift(load(now.y + first), hn::IfThenElseZero(exists, vy), dt, forces.box.y, out[1] + first,
          out[3] + first);
    if (!rough) continue;
    // A disc's moment of inertia is half its radius squared.
    const FloatVec spin =
        hn::MulAdd(load(&loads.torque[k]), broadcast(2 * dt), load(now.spin + first)) * kept;
    const Mask turning = hn::And(exists, hn::Abs(spin) > broadcast(kMinSpeed));
    const FloatVec free_spin = hn::IfThenElseZero(turning, clamp(spin, hn::Neg(top_speed), top_speed));
    hn::Store(hn::IfThenElse(load(&loads.crushed[k]) > broadcast(0), broadcast(kCrushedSpin), free_spin),
              kFloats, out[4] + first);
  }
  return {std::min(std::sqrt(hn::GetLane(hn::MaxOfLanes(kFloats, fastest))), forces.top_speed),
          hn::GetLane(hn::SumOfLanes(kFloats, shear))};
}

}  // namespace

int lane_count() { return lanes(); }

PatchMotion step_blocks(Particles& grains, int index, const NeighbourList& neighbours, const Forces& forces,
                        float dt, Particles& next) {
  const Patch patch{index * kPatchSize, std::min((index + 1) * kPatchSize, grains.size())};
  Loads loads;
  const Prefetcher prefetcher(grains, next, forces);
  if (forces.pair.plain() && forces.wall.plain()) {
    sum_plain_contacts(Columns(grains), patch, neighbours.data(), forces, prefetcher, loads);
  } else if (grains.friction) {
    sum_contacts<true>(grains, patch, neighbours.data(), forces, dt, prefetcher, loads);
  } else {
    sum_contacts<false>(grains, patch, neighbours.data(), forces, dt, prefetcher, loads);
  }
  if (forces.drive != nullptr) add_field(*forces.drive, forces.box, grains, index, loads.force);
  return integrate(grains, patch, loads, forces, dt, next);
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(lane_count);
HWY_EXPORT(step_blocks);

int kernel_lanes() { return HWY_DYNAMIC_DISPATCH(lane_count)(); }

PatchMotion step_patch(Particles& grains, int patch, const NeighbourList& neighbours, const Forces& forces,
                       float dt, Particles& next) {
  assert(next.size() == grains.size() && next.roughness() == grains.roughness());
  assert(grains.roughness() == std::max(forces.pair.roughness(), forces.wall.roughness()));
  return HWY_DYNAMIC_DISPATCH(step_blocks)(grains, patch, neighbours, forces, dt, next);
}

}  // namespace sandreel
#endif
