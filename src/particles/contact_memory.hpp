#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <vector>

#include "particles/column.hpp"
#include "support/glsl.hpp"

namespace sandreel {

#include "shaders/rules/forces.glsl"

/// Which motions friction resists.
enum class Roughness { kNone, kSliding, kSlidingAndRolling };

/// Grains have positive contact ids, and the sides of the box negative ones.
constexpr std::int32_t kNoPartner = 0;

/// One value for each contact of kMaxLanes consecutive grains.
template <typename Value>
struct alignas(64) ContactPage : std::array<std::array<Value, kMaxLanes>, kMaxContacts> {};

/// One value for each contact of each grain.
template <typename Value>
class ContactColumn {
 public:
  void resize(int particles) { pages_.resize((particles + kMaxLanes - 1) / kMaxLanes); }
  [[nodiscard]] bool empty() const { return pages_.empty(); }

  ContactPage<Value>& page_of(unsigned particle) { return pages_[particle / kMaxLanes]; }
  [[nodiscard]] const ContactPage<Value>& page_of(unsigned particle) const {
    return pages_[particle / kMaxLanes];
  }

  void clear(unsigned particle) {
    for (auto& slot : page_of(particle)) slot[particle % kMaxLanes] = 0;
  }

  void copy(const ContactColumn& source, unsigned from, unsigned to) {
    assert(from / kMaxLanes < source.pages_.size() && to / kMaxLanes < pages_.size());
    const ContactPage<Value>& in = source.page_of(from);
    ContactPage<Value>& out = page_of(to);
    for (int slot = 0; slot < kMaxContacts; ++slot) out[slot][to % kMaxLanes] = in[slot][from % kMaxLanes];
  }

 private:
  std::vector<ContactPage<Value>> pages_;
};

/// The stretch of the friction springs of each grain's contacts, as forces. Both grains of a contact keep a
/// copy, under the other's contact id, so that it survives any reordering.
struct ContactMemory {
  ContactColumn<std::int32_t> partner;  ///< kNoPartner in a slot that is free.
  ContactColumn<float> shear;
  ContactColumn<float> roll;  ///< Empty unless rolling is resisted.

  void copy(const ContactMemory& source, unsigned from, unsigned to) {
    partner.copy(source.partner, from, to);
    shear.copy(source.shear, from, to);
    if (!roll.empty()) roll.copy(source.roll, from, to);
  }
};

}  // namespace sandreel
