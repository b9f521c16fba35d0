// A kernel's view of ContactMemory. It is read once for each instruction set, hence this guard.
#if defined(SANDREEL_CONTACT_MEMORY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SANDREEL_CONTACT_MEMORY_INL
#undef SANDREEL_CONTACT_MEMORY_INL
#else
#define SANDREEL_CONTACT_MEMORY_INL
#endif

#include <array>
#include <span>

#include "particles/contact_memory.hpp"
#include "particles/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {

/// The friction springs of one block during one step. A contact that is not remembered again has ended.
class BlockMemory {
 public:
  struct Message {
    Whole partner;  ///< kNobody for a grain that does not touch.
    Real shear;
    Real roll;
  };

  /// Enough even if no two grains have a contact at the same offset.
  using Notes = std::array<Message, std::size_t{kMostContacts + 1} * kMostLanes>;

  HWY_INLINE BlockMemory(ContactMemory& memory, unsigned first, Notes& notes)
      : partners_(&memory.partner.page_of(first)[0][first % kMostLanes]),
        shears_(&memory.shear.page_of(first)[0][first % kMostLanes]),
        rolls_(memory.roll.empty() ? nullptr : &memory.roll.page_of(first)[0][first % kMostLanes]),
        notes_(notes) {}

  /// As the last step left them, or 0 for a new contact.
  [[nodiscard]] HWY_INLINE Real shear(Whole partner) const { return recall(partner, shears_); }
  [[nodiscard]] HWY_INLINE Real roll(Whole partner) const { return recall(partner, rolls_); }

  HWY_INLINE void remember(Truth touching, Whole partner, Real shear, Real roll) {
    if (noted_ == notes_.size()) return;
    notes_[noted_++] = {hn::IfThenElseZero(hn::RebindMask(kWholes, touching), partner), shear, roll};
  }

  HWY_INLINE void commit() const {
    write(kWholes, &Message::partner, partners_);
    write(kReals, &Message::shear, shears_);
    if (rolls_ != nullptr) write(kReals, &Message::roll, rolls_);
  }

 private:
  [[nodiscard]] HWY_INLINE Real recall(Whole partner, const float* springs) const {
    Real found = all(0);
    for (int slot = 0; slot < kMostContacts; ++slot) {
      const Truth same = hn::RebindMask(kReals, load(partners_ + slot * kMostLanes) == partner);
      found = hn::IfThenElse(same, load(springs + slot * kMostLanes), found);
    }
    return found;
  }

  /// Each contact of a grain moves its earlier ones along by a slot. The slots stay in registers.
  template <typename Tag, typename Value>
  HWY_INLINE void write(Tag tag, hn::Vec<Tag> Message::*member, Value* page) const {
    std::array<hn::Vec<Tag>, kMostContacts> slots;
#pragma GCC unroll 8
    for (auto& slot : slots) slot = hn::Zero(tag);
    for (const Message& note : std::span(notes_).first(noted_)) {
      const auto apart = hn::RebindMask(tag, note.partner == whole(kNobody));
      for (int slot = kMostContacts - 1; slot > 0; --slot) {
        slots[slot] = hn::IfThenElse(apart, slots[slot], slots[slot - 1]);
      }
      slots[0] = hn::IfThenElse(apart, slots[0], note.*member);
    }
    for (int slot = 0; slot < kMostContacts; ++slot) hn::Store(slots[slot], tag, page + slot * kMostLanes);
  }

  std::int32_t* partners_;
  float* shears_;
  float* rolls_;
  Notes& notes_;
  std::size_t noted_ = 0;
};

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
