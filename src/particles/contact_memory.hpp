#pragma once

#include <array>
#include <cstdint>

#include "particles/column.hpp"
#include "support/glsl.hpp"

namespace sandreel {

#include "shaders/rules/forces.glsl"

/// Which motions friction resists.
enum class Roughness { kNone, kSliding, kSlidingAndRolling };

/// Grains have positive contact ids, and the sides of the box negative ones.
constexpr std::int32_t kNoPartner = 0;

/// The stretch of the friction springs of one contact of each grain, as forces. Either grain of a contact
/// may keep them, under the other's contact id, so that they survive any reordering.
struct ContactSlot {
  Column<std::int32_t> partner;  ///< kNoPartner where the slot is free.
  Column<float> shear;
  Column<float> roll;  ///< Empty unless rolling is resisted.
};

using ContactMemory = std::array<ContactSlot, kMaxContacts>;

}  // namespace sandreel
