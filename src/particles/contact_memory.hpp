#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "particles/column.hpp"

namespace sandreel {

/// A dense packing of discs has about six contacts for each. One with more than this is being crushed,
/// and its contacts share this many contacts' stiffness, so that the time step stays stable.
constexpr int kMostContacts = 7;

/// Which motions friction resists.
enum class Roughness { kNone, kSliding, kSlidingAndRolling };

/// Grains have positive names, and walls negative ones.
constexpr std::int32_t kNobody = 0;

/// One value for each contact of kMostLanes consecutive grains.
template <typename Value>
struct alignas(64) ContactPage : std::array<std::array<Value, kMostLanes>, kMostContacts> {};

/// One value for each contact of each grain.
template <typename Value>
class ContactColumn {
 public:
  void resize(int grains) { pages_.resize((grains + kMostLanes - 1) / kMostLanes); }
  [[nodiscard]] bool empty() const { return pages_.empty(); }

  ContactPage<Value>& page_of(unsigned grain) { return pages_[grain / kMostLanes]; }
  [[nodiscard]] const ContactPage<Value>& page_of(unsigned grain) const { return pages_[grain / kMostLanes]; }

  void clear(unsigned grain) {
    for (auto& slot : page_of(grain)) slot[grain % kMostLanes] = 0;
  }

  void copy(const ContactColumn& source, unsigned from, unsigned to) {
    const ContactPage<Value>& in = source.page_of(from);
    ContactPage<Value>& out = page_of(to);
    for (int slot = 0; slot < kMostContacts; ++slot) out[slot][to % kMostLanes] = in[slot][from % kMostLanes];
  }

 private:
  std::vector<ContactPage<Value>> pages_;
};

/// The stretch of the friction springs of each grain's contacts, as forces. Both grains of a contact
/// keep a copy, under the other's name, so that it outlives any reordering.
struct ContactMemory {
  ContactColumn<std::int32_t> partner;  ///< kNobody in a slot that is free.
  ContactColumn<float> shear;
  ContactColumn<float> roll;  ///< Empty unless rolling is resisted.

  void copy(const ContactMemory& source, unsigned from, unsigned to) {
    partner.copy(source.partner, from, to);
    shear.copy(source.shear, from, to);
    if (!roll.empty()) roll.copy(source.roll, from, to);
  }
};

}  // namespace sandreel
