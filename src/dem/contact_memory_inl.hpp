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

/// The friction springs of one block during one step. A contact that is not stored again has ended.
class BlockMemory {
 public:
  struct Entry {
    IntVec partner;  ///< kNoPartner for a grain that does not touch.
    FloatVec shear;
    FloatVec roll;
  };

  /// Enough even if no two grains have a contact at the same offset.
  using Entries = std::array<Entry, std::size_t{kMaxContacts + 1} * kMaxLanes>;

  HWY_INLINE BlockMemory(ContactMemory& memory, unsigned first, Entries& entries)
      : partners_(&memory.partner.page_of(first)[0][first % kMaxLanes]),
        shears_(&memory.shear.page_of(first)[0][first % kMaxLanes]),
        rolls_(memory.roll.empty() ? nullptr : &memory.roll.page_of(first)[0][first % kMaxLanes]),
        entries_(entries) {}

  /// The springs against sliding and rolling as the last step left them, or 0 for a new contact.
  [[nodiscard]] HWY_INLINE Real2 springs(IntVec partner) const {
    return {recall(partner, shears_), rolls_ != nullptr ? recall(partner, rolls_) : broadcast(0)};
  }

  HWY_INLINE void remember(Mask touching, IntVec partner, Real2 springs) {
    if (count_ == entries_.size()) return;
    entries_[count_++] = {hn::IfThenElseZero(hn::RebindMask(kInts, touching), partner), springs.x.all,
                          springs.y.all};
  }

  HWY_INLINE void commit() const {
    write(kInts, &Entry::partner, partners_);
    write(kFloats, &Entry::shear, shears_);
    if (rolls_ != nullptr) write(kFloats, &Entry::roll, rolls_);
  }

 private:
  [[nodiscard]] HWY_INLINE FloatVec recall(IntVec partner, const float* springs) const {
    FloatVec found = broadcast(0);
    for (int slot = 0; slot < kMaxContacts; ++slot) {
      const Mask same = hn::RebindMask(kFloats, load(partners_ + slot * kMaxLanes) == partner);
      found = hn::IfThenElse(same, load(springs + slot * kMaxLanes), found);
    }
    return found;
  }

  /// Each contact of a grain shifts the earlier ones along by a slot. The slots stay in registers.
  template <typename Tag, typename Value>
  HWY_INLINE void write(Tag tag, hn::Vec<Tag> Entry::*member, Value* page) const {
    std::array<hn::Vec<Tag>, kMaxContacts> slots;
#pragma GCC unroll 8
    for (auto& slot : slots) slot = hn::Zero(tag);
    for (const Entry& entry : std::span(entries_).first(count_)) {
      const auto apart = hn::RebindMask(tag, entry.partner == broadcast_int(kNoPartner));
      for (int slot = kMaxContacts - 1; slot > 0; --slot) {
        slots[slot] = hn::IfThenElse(apart, slots[slot], slots[slot - 1]);
      }
      slots[0] = hn::IfThenElse(apart, slots[0], entry.*member);
    }
    for (int slot = 0; slot < kMaxContacts; ++slot) hn::Store(slots[slot], tag, page + slot * kMaxLanes);
  }

  std::int32_t* partners_;
  float* shears_;
  float* rolls_;
  Entries& entries_;
  std::size_t count_ = 0;
};

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
