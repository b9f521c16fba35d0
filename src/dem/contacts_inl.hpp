// The contact laws, on a vector of grains. It is read once for each instruction set, hence this guard.
#if defined(SANDREEL_CONTACTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SANDREEL_CONTACTS_INL
#undef SANDREEL_CONTACTS_INL
#else
#define SANDREEL_CONTACTS_INL
#endif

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

  explicit Columns(const Grains& grains)
      : x(grains.x.data()),
        y(grains.y.data()),
        vx(grains.vx.data()),
        vy(grains.vy.data()),
        radius(grains.radius.data()),
        spin(grains.friction ? grains.friction->spin.data() : nullptr),
        contact_id(grains.friction ? grains.friction->contact_id.data() : nullptr) {}
};

/// A vector of consecutive grains, and what acts on them so far. Each grain sums its own contacts, in
/// order of index, so no result depends on the threads.
struct Block {
  int first;
  Real x, y, vx, vy, radius, spin;
  Real force_x, force_y;
  Real torque;  ///< Over the radius.
};

constexpr float kTinySquare = 1e-20F;  // keeps two grains in one spot from dividing by 0

HWY_INLINE void relieve_crush(Real contacts, Block& block) {
  if (!any(contacts > all(kMostContacts))) return;
  const Real relief = all(kMostContacts) / hn::Max(contacts, all(kMostContacts));
  block.force_x *= relief;
  block.force_y *= relief;
  block.torque *= relief;
}

/// The linear law with no friction or cohesion, in as few instructions as it can take.
HWY_INLINE void add_plain_pairs(const Columns& grains, const ContactLaw& law,
                                std::span<const std::int32_t> others, Block& block) {
  const Real half_stiffness = all(law.stiffness / 2);
  const Real quarter_dashpot = all(law.dashpot / 4);
  Whole contacts = whole(0);
  for (const std::int32_t other : others) {
    const Real dx = block.x - load(grains.x + other);
    const Real dy = block.y - load(grains.y + other);
    const Real inverse = twice_inverse_root(hn::MulAdd(dx, dx, hn::MulAdd(dy, dy, all(kTinySquare))));
    // Both terms are divided by the distance, so that (dx, dy) can stand for the normal.
    const Real overlap = hn::MulSub(block.radius + load(grains.radius + other), inverse, all(2));
    const Real parting =
        hn::MulAdd(block.vx - load(grains.vx + other), dx, (block.vy - load(grains.vy + other)) * dy);
    const Real push = hn::NegMulAdd(parting * inverse, quarter_dashpot * inverse, half_stiffness * overlap);
    const Truth touching = overlap > all(0);
    const Real per_length = hn::IfThenElseZero(touching, hn::Max(push, all(0)));
    block.force_x = hn::MulAdd(per_length, dx, block.force_x);
    block.force_y = hn::MulAdd(per_length, dy, block.force_y);
    contacts -= hn::BitCast(kWholes, hn::VecFromMask(kReals, touching));
  }
  relieve_crush(hn::ConvertTo(kReals, contacts), block);
}

/// A ContactLaw, spread over the lanes once for many contacts.
struct Law {
  Real stiffness, dashpot, shear_stiffness_dt, shear_dashpot;
  Real inverse_hertz_length, friction, rolling_friction, adhesion;
  bool hertz, rolling, cohesive;
};

HWY_INLINE Law spread(const ContactLaw& law, float dt) {
  return {all(law.stiffness),
          all(law.dashpot),
          all(kShearStiffness * law.stiffness * dt),
          all(kShearDashpot * law.dashpot),
          all(law.hertz_length > 0 ? 1 / law.hertz_length : 0),
          all(law.friction),
          all(law.rolling_friction),
          all(law.adhesion),
          law.hertz_length > 0,
          law.rolling_friction > 0,
          law.adhesion > 0};
}

/// How a block's grains meet one other body each.
struct Meeting {
  Real normal_x, normal_y;  ///< From the other body to the grain.
  Real distance;
  Real both_radii;  ///< A wall's counts as 0.
  Real inverse_radii;
  Real share;   ///< The effective radius, over the grain's own.
  Real vx, vy;  ///< Of the grain, as the other body sees it.
};

HWY_INLINE Meeting meet(const Columns& grains, std::ptrdiff_t other, const Block& block) {
  const Real dx = block.x - load(grains.x + other);
  const Real dy = block.y - load(grains.y + other);
  const Real squared = hn::MulAdd(dx, dx, hn::MulAdd(dy, dy, all(kTinySquare)));
  const Real inverse = twice_inverse_root(squared) * all(0.5F);
  const Real radius = load(grains.radius + other);
  const Real both_radii = block.radius + radius;
  const Real inverse_radii = all(1) / (both_radii + all(kTinySquare));
  return {dx * inverse,
          dy * inverse,
          squared * inverse,
          both_radii,
          inverse_radii,
          radius * inverse_radii,
          block.vx - load(grains.vx + other),
          block.vy - load(grains.vy + other)};
}

/// What the normal force leaves for friction to work with.
struct Pressing {
  Truth touching;
  Real load;   ///< The push of the linear law.
  Real scale;  ///< What Hertz's law makes of each linear force; 0 where there is no contact.
};

HWY_INLINE Pressing add_normal_force(const Law& law, const Meeting& meeting, Block& block) {
  const Real overlap = meeting.both_radii - meeting.distance;
  const Truth touching = overlap > all(0);
  const Real effective_radius = block.radius * meeting.share;
  const Real parting = hn::MulAdd(meeting.vx, meeting.normal_x, meeting.vy * meeting.normal_y);
  const Real load = hn::Max(hn::NegMulAdd(law.dashpot, parting, law.stiffness * overlap), all(0));
  Real scale = all(1);
  if (law.hertz) scale = hn::Min(hn::Sqrt(overlap * effective_radius) * law.inverse_hertz_length, scale);
  scale = hn::IfThenElseZero(touching, scale);

  Real push = scale * load;
  if (law.cohesive) {
    const Real bridge = hn::MulAdd(overlap * meeting.inverse_radii, all(1 / kBridgeLength), all(1));
    push -= law.adhesion * effective_radius * clamp(bridge, all(0), all(1));
  }
  block.force_x = hn::MulAdd(push, meeting.normal_x, block.force_x);
  block.force_y = hn::MulAdd(push, meeting.normal_y, block.force_y);
  return {touching, load, scale};
}

/// A spring and a dashpot, in series with a slider that gives way at `limit`.
HWY_INLINE Real resist(const Law& law, Real speed, Real limit, Real& spring) {
  spring = clamp(hn::MulAdd(speed, law.shear_stiffness_dt, spring), hn::Neg(limit), limit);
  return clamp(hn::MulAdd(speed, law.shear_dashpot, spring), hn::Neg(limit), limit);
}

struct Partner {
  Whole id;
  Real spin;
};

HWY_INLINE void add_friction(const Law& law, const Meeting& meeting, const Pressing& pressing,
                             Partner partner, BlockMemory& memory, Block& block) {
  // The force acts where the discs meet, which keeps angular momentum.
  const Real arm = hn::Min(meeting.distance * meeting.inverse_radii, all(1));
  const Real both_spins = block.spin + partner.spin;
  const Real passing = hn::MulSub(meeting.vy, meeting.normal_x, meeting.vx * meeting.normal_y);
  const Real slip = hn::NegMulAdd(arm, both_spins, passing);
  Real shear = memory.shear(partner.id);
  const Real drag = pressing.scale * resist(law, slip, law.friction * pressing.load, shear);
  block.force_x = hn::MulAdd(drag, meeting.normal_y, block.force_x);
  block.force_y = hn::NegMulAdd(drag, meeting.normal_x, block.force_y);
  block.torque = hn::MulAdd(arm, drag, block.torque);

  Real roll = all(0);
  if (law.rolling) {
    const Real rolling = hn::MulSub(meeting.share, both_spins, partner.spin);
    roll = memory.roll(partner.id);
    const Real brake = pressing.scale * resist(law, rolling, law.rolling_friction * pressing.load, roll);
    block.torque = hn::NegMulAdd(meeting.share, brake, block.torque);
  }
  memory.remember(pressing.touching, partner.id, shear, roll);
}

/// `memory` is null unless the grains are rough.
HWY_INLINE void add_pairs(const Columns& grains, const Law& law, std::span<const std::int32_t> others,
                          BlockMemory* memory, Block& block) {
  Real contacts = all(0);
  for (const std::ptrdiff_t other : others) {
    const Meeting meeting = meet(grains, other, block);
    const Pressing pressing = add_normal_force(law, meeting, block);
    contacts += hn::IfThenElseZero(pressing.touching, all(1));
    if (memory == nullptr) continue;
    add_friction(law, meeting, pressing, {load(grains.contact_id + other), load(grains.spin + other)},
                 *memory, block);
  }
  relieve_crush(contacts, block);
}

HWY_INLINE void add_walls(const Law& law, glm::vec2 box, BlockMemory* memory, Block& block) {
  constexpr std::array<std::array<float, 2>, 4> kNormals{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
  const std::array distances{block.x, all(box.x) - block.x, block.y, all(box.y) - block.y};
  const Real reach = block.radius * all(1 + kBridgeLength);
  if (!any(hn::Min(hn::Min(distances[0], distances[1]), hn::Min(distances[2], distances[3])) < reach)) return;
  const Real inverse_radius = all(1) / (block.radius + all(kTinySquare));
  for (int wall = 0; wall < 4; ++wall) {
    if (!any(distances[wall] < reach)) continue;
    const Meeting meeting{all(kNormals[wall][0]),
                          all(kNormals[wall][1]),
                          distances[wall],
                          block.radius,
                          inverse_radius,
                          all(1),
                          block.vx,
                          block.vy};
    const Pressing pressing = add_normal_force(law, meeting, block);
    if (memory != nullptr) add_friction(law, meeting, pressing, {whole(-1 - wall), all(0)}, *memory, block);
  }
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
