// The contact laws, on a vector of grains. It is read once for each instruction set, hence this guard.
#if defined(SANDREEL_CONTACTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SANDREEL_CONTACTS_INL
#undef SANDREEL_CONTACTS_INL
#else
#define SANDREEL_CONTACTS_INL
#endif

#include <algorithm>
#include <array>
#include <span>

#include "dem/contact_memory_inl.hpp"
#include "dem/forces.hpp"
#include "particles/particles.hpp"
#include "particles/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {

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
};

/// A vector of consecutive grains, and the forces summed so far. Each grain sums its own contacts, in order
/// of index, so no result depends on the threads.
struct Block {
  int first;
  FloatVec x, y, vx, vy, radius, spin;
  FloatVec force_x, force_y;
  FloatVec torque;   ///< Over the radius.
  FloatVec crushed;  ///< 1 for a grain that has more than kMaxContacts.
};

constexpr float kTinySquare = 1e-20F;  // keeps two grains in one spot from dividing by 0

/// A crushed grain is given more inertia, which keeps the step stable. Its weight stays the same: if that
/// grew too, sinking heavy and rising light would drive a pile for ever.
HWY_INLINE void limit_crushed_forces(FloatVec contacts, float gravity, Block& block) {
  const Mask crushed = contacts > broadcast(kMaxContacts);
  if (!any(crushed)) return;
  const FloatVec scale = broadcast(kMaxContacts) / hn::Max(contacts, broadcast(kMaxContacts));
  block.crushed = hn::IfThenElseZero(crushed, broadcast(1));
  block.force_x *= scale;
  block.force_y = hn::MulAdd(block.force_y, scale, (broadcast(1) - scale) * broadcast(gravity));
  block.torque *= scale;
}

/// The linear law with no friction or cohesion, in as few instructions as it can take.
HWY_INLINE void add_plain_pairs(const Columns& grains, const ContactLaw& law, float gravity,
                                std::span<const std::int32_t> others, Block& block) {
  // The sums are in units of the stiffness, which saves a product for each pair.
  const float unit = std::max(law.stiffness / 2, kTinySquare);
  const FloatVec dashpot = broadcast(law.dashpot / (4 * unit));
  IntVec contacts = broadcast_int(0);
  for (const std::int32_t other : others) {
    const FloatVec dx = block.x - load(grains.x + other);
    const FloatVec dy = block.y - load(grains.y + other);
    const FloatVec inverse =
        twice_inverse_root(hn::MulAdd(dx, dx, hn::MulAdd(dy, dy, broadcast(kTinySquare))));
    // Both terms are divided by the distance, so that (dx, dy) can stand for the normal.
    const FloatVec overlap = hn::MulSub(block.radius + load(grains.radius + other), inverse, broadcast(2));
    const FloatVec parting =
        hn::MulAdd(block.vx - load(grains.vx + other), dx, (block.vy - load(grains.vy + other)) * dy);
    const FloatVec push = hn::NegMulAdd(parting * dashpot, inverse * inverse, overlap);
    const Mask touching = overlap > broadcast(0);
    const FloatVec per_length = hn::IfThenElseZero(touching, hn::Max(push, broadcast(0)));
    block.force_x = hn::MulAdd(per_length, dx, block.force_x);
    block.force_y = hn::MulAdd(per_length, dy, block.force_y);
    contacts -= hn::BitCast(kInts, hn::VecFromMask(kFloats, touching));
  }
  block.force_x *= broadcast(unit);
  block.force_y *= broadcast(unit);
  limit_crushed_forces(hn::ConvertTo(kFloats, contacts), gravity, block);
}

/// A ContactLaw, broadcast to all lanes once for many contacts.
struct LawVectors {
  FloatVec stiffness, dashpot, shear_stiffness_dt, shear_dashpot;
  FloatVec inverse_hertz_length, friction, rolling_friction, adhesion;
  bool hertz, rolling, cohesive;
};

HWY_INLINE LawVectors broadcast_law(const ContactLaw& law, float dt) {
  return {broadcast(law.stiffness),
          broadcast(law.dashpot),
          broadcast(kShearStiffness * law.stiffness * dt),
          broadcast(kShearDashpot * law.dashpot),
          broadcast(law.hertz_length > 0 ? 1 / law.hertz_length : 0),
          broadcast(law.friction),
          broadcast(law.rolling_friction),
          broadcast(law.adhesion),
          law.hertz_length > 0,
          law.rolling_friction > 0,
          law.adhesion > 0};
}

/// Between each grain of a block and one other body.
struct ContactGeometry {
  FloatVec normal_x, normal_y;  ///< From the other body to the grain.
  FloatVec distance;
  FloatVec both_radii;  ///< A wall's counts as 0.
  FloatVec inverse_radii;
  FloatVec fraction;  ///< The effective radius, over the grain's own.
  FloatVec vx, vy;    ///< The grain's velocity, relative to the other body.
};

HWY_INLINE ContactGeometry geometry_of(const Columns& grains, std::ptrdiff_t other, const Block& block) {
  const FloatVec dx = block.x - load(grains.x + other);
  const FloatVec dy = block.y - load(grains.y + other);
  const FloatVec squared = hn::MulAdd(dx, dx, hn::MulAdd(dy, dy, broadcast(kTinySquare)));
  const FloatVec inverse = twice_inverse_root(squared) * broadcast(0.5F);
  const FloatVec radius = load(grains.radius + other);
  const FloatVec both_radii = block.radius + radius;
  const FloatVec inverse_radii = broadcast(1) / (both_radii + broadcast(kTinySquare));
  return {dx * inverse,
          dy * inverse,
          squared * inverse,
          both_radii,
          inverse_radii,
          radius * inverse_radii,
          block.vx - load(grains.vx + other),
          block.vy - load(grains.vy + other)};
}

/// The part of the normal force's result that friction needs.
struct NormalForce {
  Mask touching;
  FloatVec load;   ///< The push of the linear law.
  FloatVec scale;  ///< Turns each linear force into Hertz's. It is 0 where there is no contact.
};

HWY_INLINE NormalForce add_normal_force(const LawVectors& law, const ContactGeometry& geometry,
                                        Block& block) {
  const FloatVec overlap = geometry.both_radii - geometry.distance;
  const Mask touching = overlap > broadcast(0);
  const FloatVec effective_radius = block.radius * geometry.fraction;
  const FloatVec parting = hn::MulAdd(geometry.vx, geometry.normal_x, geometry.vy * geometry.normal_y);
  const FloatVec load = hn::Max(hn::NegMulAdd(law.dashpot, parting, law.stiffness * overlap), broadcast(0));
  FloatVec scale = broadcast(1);
  if (law.hertz) scale = hn::Min(hn::Sqrt(overlap * effective_radius) * law.inverse_hertz_length, scale);
  scale = hn::IfThenElseZero(touching, scale);

  FloatVec push = scale * load;
  if (law.cohesive) {
    const FloatVec bridge =
        hn::MulAdd(overlap * geometry.inverse_radii, broadcast(1 / kBridgeLength), broadcast(1));
    push -= law.adhesion * effective_radius * clamp(bridge, broadcast(0), broadcast(1));
  }
  block.force_x = hn::MulAdd(push, geometry.normal_x, block.force_x);
  block.force_y = hn::MulAdd(push, geometry.normal_y, block.force_y);
  return {touching, load, scale};
}

/// A spring and a dashpot, in series with a slider that slips at `limit`.
HWY_INLINE FloatVec resist(const LawVectors& law, FloatVec speed, FloatVec limit, FloatVec& spring) {
  spring = clamp(hn::MulAdd(speed, law.shear_stiffness_dt, spring), hn::Neg(limit), limit);
  return clamp(hn::MulAdd(speed, law.shear_dashpot, spring), hn::Neg(limit), limit);
}

/// A crushed grain cannot remember all its springs, and one that only its partner remembers adds energy,
/// until a pile erupts. So it has no friction, and no spin. Its partners tell that by the spin's being a
/// negative zero.
constexpr float kCrushedSpin = -0.F;

HWY_INLINE Mask was_crushed(FloatVec spin) {
  return hn::RebindMask(kFloats, hn::BitCast(kInts, spin) == hn::BitCast(kInts, broadcast(kCrushedSpin)));
}

struct Partner {
  IntVec id;
  FloatVec spin;
};

HWY_INLINE void add_friction(const LawVectors& law, const ContactGeometry& geometry,
                             const NormalForce& normal_force, Partner partner, BlockMemory& memory,
                             Block& block) {
  // The force acts where the discs meet, which conserves angular momentum.
  const FloatVec arm = hn::Min(geometry.distance * geometry.inverse_radii, broadcast(1));
  const FloatVec both_spins = block.spin + partner.spin;
  const FloatVec passing = hn::MulSub(geometry.vy, geometry.normal_x, geometry.vx * geometry.normal_y);
  const FloatVec slip = hn::NegMulAdd(arm, both_spins, passing);
  const FloatVec load =
      hn::IfThenZeroElse(hn::Or(was_crushed(block.spin), was_crushed(partner.spin)), normal_force.load);
  FloatVec shear = memory.shear(partner.id);
  const FloatVec drag = normal_force.scale * resist(law, slip, law.friction * load, shear);
  block.force_x = hn::MulAdd(drag, geometry.normal_y, block.force_x);
  block.force_y = hn::NegMulAdd(drag, geometry.normal_x, block.force_y);
  block.torque = hn::MulAdd(arm, drag, block.torque);

  FloatVec roll = broadcast(0);
  if (law.rolling) {
    const FloatVec rolling = hn::MulSub(geometry.fraction, both_spins, partner.spin);
    roll = memory.roll(partner.id);
    const FloatVec brake = normal_force.scale * resist(law, rolling, law.rolling_friction * load, roll);
    block.torque = hn::NegMulAdd(geometry.fraction, brake, block.torque);
  }
  memory.remember(normal_force.touching, partner.id, shear, roll);
}

/// `memory` is null unless there is friction.
HWY_INLINE void add_pairs(const Columns& grains, const LawVectors& law, float gravity,
                          std::span<const std::int32_t> others, BlockMemory* memory, Block& block) {
  FloatVec contacts = broadcast(0);
  for (const std::ptrdiff_t other : others) {
    const ContactGeometry geometry = geometry_of(grains, other, block);
    const NormalForce normal_force = add_normal_force(law, geometry, block);
    contacts += hn::IfThenElseZero(normal_force.touching, broadcast(1));
    if (memory == nullptr) continue;
    add_friction(law, geometry, normal_force, {load(grains.contact_id + other), load(grains.spin + other)},
                 *memory, block);
  }
  limit_crushed_forces(contacts, gravity, block);
}

HWY_INLINE void add_walls(const LawVectors& law, glm::vec2 box, BlockMemory* memory, Block& block) {
  constexpr std::array<std::array<float, 2>, 4> kNormals{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
  const std::array distances{block.x, broadcast(box.x) - block.x, block.y, broadcast(box.y) - block.y};
  const FloatVec reach = block.radius * broadcast(1 + kBridgeLength);
  if (!any(hn::Min(hn::Min(distances[0], distances[1]), hn::Min(distances[2], distances[3])) < reach)) return;
  const FloatVec inverse_radius = broadcast(1) / (block.radius + broadcast(kTinySquare));
  for (int wall = 0; wall < 4; ++wall) {
    if (!any(distances[wall] < reach)) continue;
    const ContactGeometry geometry{broadcast(kNormals[wall][0]),
                                   broadcast(kNormals[wall][1]),
                                   distances[wall],
                                   block.radius,
                                   inverse_radius,
                                   broadcast(1),
                                   block.vx,
                                   block.vy};
    const NormalForce normal_force = add_normal_force(law, geometry, block);
    if (memory != nullptr)
      add_friction(law, geometry, normal_force, {broadcast_int(-1 - wall), broadcast(0)}, *memory, block);
  }
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
