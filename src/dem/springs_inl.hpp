// The friction springs in a PairList, and their way to and from the grains' ContactMemory. It is read once
// for each instruction set, hence this guard.
#if defined(SANDREEL_SPRINGS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SANDREEL_SPRINGS_INL
#undef SANDREEL_SPRINGS_INL
#else
#define SANDREEL_SPRINGS_INL
#endif

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "dem/pair_list.hpp"
#include "particles/particles.hpp"
#include "particles/simd_inl.hpp"
#include "support/numeric.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {

constexpr int kSides = 4;
constexpr int kPairsInWord = 64;

HWY_INLINE IntVec side_id(int side) { return broadcast_int(-1 - side); }

template <typename Visit>
HWY_INLINE void each_bit(std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// Those against sliding and against rolling, by their places in a list. A pair's place is its index.
class Springs {
 public:
  Springs(PairList& list, Roughness roughness)
      : values_(list.springs.data()), pairs_(count_of(list.pairs)), width_(width_for(roughness)) {}

  /// The floats of one place.
  static int width_for(Roughness roughness) {
    return lanes() * (roughness == Roughness::kNone ? 0 : roughness == Roughness::kSliding ? 1 : 2);
  }

  [[nodiscard]] int place_of_side(int block, int side) const { return pairs_ + kSides * block + side; }

  [[nodiscard]] HWY_INLINE Real2 at(std::ptrdiff_t place) const {
    const float* values = values_ + place * width_;
    return {load(values), width_ > lanes() ? load(values + lanes()) : broadcast(0)};
  }

  HWY_INLINE void set(std::ptrdiff_t place, Real2 springs) const {
    float* values = values_ + place * width_;
    store(springs.x, values);
    if (width_ > lanes()) store(springs.y, values + lanes());
  }

 private:
  float* values_;
  int pairs_;
  int width_;
};

/// What the vector of grains from `first` on keeps of its contacts with these partners, or 0.
HWY_INLINE Real2 recall_springs(const FrictionColumns& friction, int first, IntVec partners) {
  Real2 found(0, 0);
  for (const ContactSlot& slot : friction.contacts) {
    const Mask same = hn::RebindMask(kFloats, load(slot.partner.data() + first) == partners);
    found = choose(
        same,
        {load(slot.shear.data() + first), friction.rolling ? load(slot.roll.data() + first) : broadcast(0)},
        found);
  }
  return found;
}

/// A sort may have changed which of two grains is the earlier. They slide alike, but roll oppositely.
HWY_INLINE Real2 recall_springs(const FrictionColumns& friction, PairList::Pair pair) {
  const std::int32_t* ids = friction.contact_id.data();
  const Real2 own = recall_springs(friction, pair.own, load(ids + pair.other));
  const Real2 other = recall_springs(friction, pair.other, load(ids + pair.own));
  return {own.x + other.x, own.y - other.y};
}

/// Gathers the springs of one block, to replace those that it keeps.
class BlockSprings {
 public:
  HWY_INLINE void add(IntVec partners, Real2 springs) {
    if (count_ == entries_.size()) return;
    const Mask slack = hn::And(springs.x == 0, springs.y == 0);
    entries_[count_++] = {hn::IfThenZeroElse(hn::RebindMask(kInts, slack), partners), springs.x.all,
                          springs.y.all};
  }

  HWY_INLINE void write(FrictionColumns& friction, int first) const {
    write(kInts, &Entry::partner, &ContactSlot::partner, friction.contacts, first);
    write(kFloats, &Entry::shear, &ContactSlot::shear, friction.contacts, first);
    if (friction.rolling) write(kFloats, &Entry::roll, &ContactSlot::roll, friction.contacts, first);
  }

 private:
  struct Entry {
    IntVec partner;  ///< kNoPartner for a grain whose springs are slack.
    FloatVec shear;
    FloatVec roll;
  };

  /// Each contact of a grain shifts the earlier ones along by a slot. The slots stay in registers.
  template <typename Tag, typename Value>
  HWY_INLINE void write(Tag tag, hn::Vec<Tag> Entry::*member, Column<Value> ContactSlot::*column,
                        ContactMemory& memory, int first) const {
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
    for (int slot = 0; slot < kMaxContacts; ++slot)
      hn::Store(slots[slot], tag, (memory[slot].*column).data() + first);
  }

  /// Enough even if no two grains have a contact at the same offset.
  std::array<Entry, std::size_t{kMaxContacts + 1} * kMaxLanes> entries_;
  std::size_t count_ = 0;
};

inline void keep_patch_springs(PairList& list, int patch, Particles& grains) {
  FrictionColumns& friction = grains.friction.value();
  const Springs springs(list, grains.roughness());
  int place = 0;
  for (int block = 0; block < count_of(list.near_sides); ++block) {
    const int first = patch * kPatchSize + block * lanes();
    BlockSprings kept;
    for (; place < count_of(list.pairs) && list.pairs[place].own == first; ++place) {
      const bool near = (list.near_pairs[place / kPairsInWord] >> place % kPairsInWord & 1U) != 0;
      if (near) kept.add(load(friction.contact_id.data() + list.pairs[place].other), springs.at(place));
    }
    each_bit(list.near_sides[block], [&](int side) HWY_ATTR {
      kept.add(side_id(side), springs.at(springs.place_of_side(block, side)));
    });
    kept.write(friction, first);
  }
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
