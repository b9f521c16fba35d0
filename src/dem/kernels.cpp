#include "dem/kernels.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <span>

#include "particles/field_sampling.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dem/kernels.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set

#include <hwy/cache_control.h>

#include "dem/blocks_inl.hpp"
#include "dem/pairs_inl.hpp"
#include "dem/springs_inl.hpp"
#include "particles/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {
namespace {

/// Asks for the memory that later passes will need, while the contacts keep the processor busy.
class Prefetcher {
 public:
  Prefetcher(const Particles& grains, const Particles& next, const VectorField* drive, glm::vec2 box)
      : columns_{grains.coupling.data(), next.x.data(), next.y.data(), next.vx.data(), next.vy.data()} {
    if (drive == nullptr) return;
    field_ = drive->row(0);
    stride_ = drive->stride();
    scale_ = glm::vec2(drive->size().width, drive->size().height) / box;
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

/// For the linear law, in as few instructions as it can take. Each grain sums its own contacts, in order of
/// index, so no result depends on the threads. Returns the number of contacts.
HWY_INLINE Real add_linear_pairs(const Columns& grains, const ContactLaw& law,
                                 std::span<const std::int32_t> others, Grain& block) {
  // The sums are in units of the stiffness, which saves a product for each pair.
  const float unit = std::max(law.stiffness / 2, kTinySquare);
  const Real dashpot = law.dashpot / (4 * unit);
  IntVec contacts = broadcast_int(0);
  for (const std::int32_t index : others) {
    const Grain other = grains.block(index, false);
    const Real2 offset = block.position - other.position;
    const Real inverse = twice_inverse_root(nonzero_square(offset));
    // Both terms are divided by the distance, so that the offset can stand for the normal.
    const Real overlap = (block.radius + other.radius) * inverse - 2;
    const Real push =
        linear_push(1, overlap, dot(block.velocity - other.velocity, offset) * dashpot, inverse * inverse);
    block.force += offset * where(overlap > 0, push);
    contacts -= hn::BitCast(kInts, hn::VecFromMask(kFloats, overlap > 0));
  }
  block.force = block.force * unit;
  return hn::ConvertTo(kFloats, contacts);
}

HWY_INLINE Real linear_side(const ContactLaw& law, Real overlap, Real parting_speed) {
  return where(overlap > 0, linear_push(law.stiffness, overlap, law.dashpot, parting_speed));
}

HWY_INLINE Real linear_sides(const ContactLaw& law, float side, Real position, Real speed, Real radius) {
  return linear_side(law, radius - position, speed) - linear_side(law, radius + position - side, -speed);
}

HWY_NOINLINE void sum_linear_contacts(Columns grains, Patch patch, const std::int32_t* list, Forces forces,
                                      Prefetcher prefetcher, Loads& loads) {
  for (int first = patch.begin; first < patch.end; first += lanes()) {
    prefetcher.for_block(grains, first);
    Grain block = grains.block(first, false);
    relieve_crushed(forces, add_linear_pairs(grains, forces.pair, take_block(list), block), block);
    block.force.x +=
        linear_sides(forces.side, forces.box.x, block.position.x, block.velocity.x, block.radius);
    block.force.y +=
        linear_sides(forces.side, forces.box.y, block.position.y, block.velocity.y, block.radius);
    store_loads(block, first - patch.begin, loads);
  }
}

template <bool kRough>
HWY_NOINLINE PatchMotion integrate(const Particles& grains, Patch patch, const Loads& loads, Forces forces,
                                   float dt, Particles& next) {
  const Columns now(grains);
  const float* coupling = grains.coupling.data();
  const std::array out{next.x.data(), next.y.data(), next.vx.data(), next.vy.data(),
                       next.friction ? next.friction->spin.data() : nullptr};
  const bool watch_shear = is_overdamped(forces, dt);
  Real fastest = 0;
  Real shear = 0;
  for (int first = patch.begin; first < patch.end; first += lanes()) {
    const int k = first - patch.begin;
    Grain block = now.block(first, kRough);
    block.force = load(loads.force.x.data(), loads.force.y.data(), k);
    block.torque = load(&loads.torque[k]);
    if (watch_shear) {
      const Real2 relative = block.velocity - load(now.vx, now.vy, first + 1);
      shear += where(first_lanes(patch.end - first - 1),
                     min(abs(relative.x) + abs(relative.y), block.radius * (1 / dt)));
    }
    accelerate(forces, dt, load(coupling + first), block);
    const Mask exists = first_lanes(patch.end - first);
    fastest = max(fastest, where(exists, dot(block.velocity, block.velocity)));
    block.velocity = {where(exists, block.velocity.x), where(exists, block.velocity.y)};
    drift(dt, 0, forces.box.x, block.position.x, block.velocity.x);
    drift(dt, 0, forces.box.y, block.position.y, block.velocity.y);
    store(block.position.x, out[0] + first);
    store(block.position.y, out[1] + first);
    store(block.velocity.x, out[2] + first);
    store(block.velocity.y, out[3] + first);
    if constexpr (kRough) {
      const Real spin = where(exists, without_denormals(block.spin));
      store(hn::IfThenElse(load(&loads.crushed[k]) > broadcast(0), broadcast(kCrushedSpin), spin.all),
            out[4] + first);
    }
  }
  return {std::min(std::sqrt(hn::GetLane(hn::MaxOfLanes(kFloats, fastest.all))), forces.top_speed),
          hn::GetLane(hn::SumOfLanes(kFloats, shear.all))};
}

int lane_count() { return lanes(); }

PatchMotion step_linear(const Particles& grains, int index, const NeighbourList& neighbours,
                        const Forces& forces, float dt, const VectorField* drive, Particles& next) {
  const Patch patch = patch_at(grains, index);
  Loads loads;
  sum_linear_contacts(Columns(grains), patch, neighbours.data(), forces,
                      Prefetcher(grains, next, drive, forces.box), loads);
  if (drive != nullptr) add_field(*drive, forces.box, grains, index, loads.force);
  return integrate<false>(grains, patch, loads, forces, dt, next);
}

PatchMotion step_paired(const Particles& grains, int index, PairList& list, AlternateLoads& sums,
                        const Forces& forces, float dt, const VectorField* drive, Particles& next) {
  const Patch patch = patch_at(grains, index);
  Loads loads;
  (grains.friction ? collect_loads<true> : collect_loads<false>)(grains, patch, forces, dt, list, sums,
                                                                 loads);
  if (drive != nullptr) add_field(*drive, forces.box, grains, index, loads.force);
  return (grains.friction ? integrate<true> : integrate<false>)(grains, patch, loads, forces, dt, next);
}

}  // namespace
}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(lane_count);
HWY_EXPORT(step_linear);
HWY_EXPORT(list_patch_pairs);
HWY_EXPORT(sum_patch_pairs);
HWY_EXPORT(step_paired);
HWY_EXPORT(keep_patch_springs);

int kernel_lanes() { return HWY_DYNAMIC_DISPATCH(lane_count)(); }

PatchMotion step_patch(const Particles& grains, int patch, const NeighbourList& neighbours,
                       const Forces& forces, float dt, const VectorField* drive, Particles& next) {
  assert(next.size() == grains.size() && is_linear(forces) && !grains.friction);
  return HWY_DYNAMIC_DISPATCH(step_linear)(grains, patch, neighbours, forces, dt, drive, next);
}

void list_pairs(const Particles& grains, int patch, const NeighbourList& neighbours, PairList& list) {
  HWY_DYNAMIC_DISPATCH(list_patch_pairs)(grains, patch, neighbours, list);
}

void add_pair_loads(const Particles& grains, const ContactLaw& law, float dt, int patch, PairList& list,
                    PairLoads& loads) {
  assert(loads.x.size() == grains.size());
  HWY_DYNAMIC_DISPATCH(sum_patch_pairs)(grains, law, dt, patch, list, loads);
}

PatchMotion step_patch(const Particles& grains, int patch, PairList& list, AlternateLoads& loads,
                       const Forces& forces, float dt, const VectorField* drive, Particles& next) {
  assert(next.size() == grains.size() && next.roughness() == grains.roughness());
  assert(grains.roughness() == roughness_of(forces));
  return HWY_DYNAMIC_DISPATCH(step_paired)(grains, patch, list, loads, forces, dt, drive, next);
}

void keep_springs(PairList& list, int patch, Particles& grains) {
  assert(list.stepped);
  HWY_DYNAMIC_DISPATCH(keep_patch_springs)(list, patch, grains);
}

}  // namespace sandreel
#endif
