#include "dem/kernels.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <span>

#include "particles/field_sampling.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dem/kernels.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set

#include <hwy/cache_control.h>

#include "dem/contact_memory_inl.hpp"
#include "particles/neighbours_inl.hpp"
#include "particles/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {
namespace {

#include "shaders/rules/dem.glsl"

/// The columns of the grains, as plain pointers that can stay in registers.
struct Columns {
  const float *x, *y, *vx, *vy, *radius, *spin;
  const std::int32_t* contact_id;

  explicit Columns(const Particles& grains)
      : x(grains.x.data()),
        y(grains.y.data()),
        vx(grains.vx.data()),
        vy(grains.vy.data()),
        radius(grains.radius.data()),
        spin(grains.friction ? grains.friction->spin.data() : nullptr),
        contact_id(grains.friction ? grains.friction->contact_id.data() : nullptr) {}

  /// A vector of consecutive grains. Each sums its own contacts, in order of index, so no result depends on
  /// the threads.
  [[nodiscard]] HWY_INLINE Grain block(std::ptrdiff_t first, bool rough) const {
    return {load(x, y, first),
            load(vx, vy, first),
            load(radius + first),
            rough ? load(spin + first) : broadcast(0),
            {0, 0},
            0};
  }
};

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

HWY_INLINE void store_loads(const Grain& block, int index, Loads& loads) {
  store(block.force.x, &loads.force.x[index]);
  store(block.force.y, &loads.force.y[index]);
  store(block.torque, &loads.torque[index]);
}

/// For the linear law, in as few instructions as it can take. Returns the number of contacts.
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

/// A crushed grain has no spin. Its partners tell that it is crushed by that being a negative zero.
constexpr float kCrushedSpin = -0.F;

HWY_INLINE Mask was_crushed(Real spin) {
  return hn::RebindMask(kFloats, hn::BitCast(kInts, spin.all) == hn::BitCast(kInts, broadcast(kCrushedSpin)));
}

/// `memory` is null unless there is friction. Returns where they touch.
HWY_INLINE Mask add_contact(const ContactLaw& law, float dt, const ContactGeometry& contact, IntVec partner,
                            Real partner_spin, BlockMemory* memory, Grain& block) {
  const NormalForce normal = add_normal_force(law, contact, block);
  if (memory == nullptr) return normal.touching;
  Real2 springs = memory->springs(partner);
  add_friction(law, dt, contact, normal, partner_spin,
               hn::Or(was_crushed(block.spin), was_crushed(partner_spin)), springs, block);
  memory->remember(normal.touching, partner, springs);
  return normal.touching;
}

/// Returns the crushed grains.
HWY_INLINE Mask add_contacts(const Columns& grains, const Forces& forces, float dt,
                             std::span<const std::int32_t> others, BlockMemory* memory, Grain& block) {
  Real contacts = 0;
  for (const std::ptrdiff_t index : others) {
    const Grain other = grains.block(index, memory != nullptr);
    const IntVec partner = memory != nullptr ? load(grains.contact_id + index) : broadcast_int(kNoPartner);
    const ContactGeometry contact = pair_geometry(block, other.position, other.velocity, other.radius);
    contacts += where(add_contact(forces.pair, dt, contact, partner, other.spin, memory, block), 1);
  }
  const Mask crushed = relieve_crushed(forces, contacts, block);

  constexpr std::array<glm::vec2, 4> kNormals{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
  const std::array gaps{block.position.x, forces.box.x - block.position.x, block.position.y,
                        forces.box.y - block.position.y};
  const Real reach = block.radius * (1 + kBridgeLength);
  if (!any_lane(min(min(gaps[0], gaps[1]), min(gaps[2], gaps[3])) < reach)) return crushed;
  for (int side = 0; side < 4; ++side) {
    if (!any_lane(gaps[side] < reach)) continue;
    add_contact(forces.side, dt, side_geometry(block, {kNormals[side].x, kNormals[side].y}, gaps[side]),
                broadcast_int(-1 - side), 0, memory, block);
  }
  return crushed;
}

template <bool kRough>
HWY_NOINLINE void sum_contacts(Particles& grains, Patch patch, const std::int32_t* list, Forces forces,
                               float dt, Prefetcher prefetcher, Loads& loads) {
  const Columns columns(grains);
  const Cutoff touching{range_of(forces.pair)};
  std::array<std::int32_t, kMaxOffsets> near;
  for (int first = patch.begin; first < patch.end; first += lanes()) {
    prefetcher.for_block(columns, first);
    const std::size_t count = keep_neighbours(grains, touching, first, take_block(list), near.data());
    Grain block = columns.block(first, kRough);
    if constexpr (kRough) {
      BlockMemory::Entries entries;
      BlockMemory memory(grains.friction->contacts, first, entries);
      const Mask crushed = add_contacts(columns, forces, dt, {near.data(), count}, &memory, block);
      memory.commit();
      store(where(crushed, 1), &loads.crushed[first - patch.begin]);
    } else {
      add_contacts(columns, forces, dt, {near.data(), count}, nullptr, block);
    }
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

PatchMotion step_blocks(Particles& grains, int index, const NeighbourList& neighbours, const Forces& forces,
                        float dt, const VectorField* drive, Particles& next) {
  const Patch patch{index * kPatchSize, std::min((index + 1) * kPatchSize, grains.size())};
  Loads loads;
  const Prefetcher prefetcher(grains, next, drive, forces.box);
  if (is_linear(forces.pair) && is_linear(forces.side)) {
    sum_linear_contacts(Columns(grains), patch, neighbours.data(), forces, prefetcher, loads);
  } else if (grains.friction) {
    sum_contacts<true>(grains, patch, neighbours.data(), forces, dt, prefetcher, loads);
  } else {
    sum_contacts<false>(grains, patch, neighbours.data(), forces, dt, prefetcher, loads);
  }
  if (drive != nullptr) add_field(*drive, forces.box, grains, index, loads.force);
  return (grains.friction ? integrate<true> : integrate<false>)(grains, patch, loads, forces, dt, next);
}

}  // namespace
}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(lane_count);
HWY_EXPORT(step_blocks);

int kernel_lanes() { return HWY_DYNAMIC_DISPATCH(lane_count)(); }

PatchMotion step_patch(Particles& grains, int patch, const NeighbourList& neighbours, const Forces& forces,
                       float dt, const VectorField* drive, Particles& next) {
  assert(next.size() == grains.size() && next.roughness() == grains.roughness());
  assert(grains.roughness() == roughness_of(forces));
  return HWY_DYNAMIC_DISPATCH(step_blocks)(grains, patch, neighbours, forces, dt, drive, next);
}

}  // namespace sandreel
#endif
