// Sums the contacts of a PairList. It is read once for each instruction set, hence this guard.
#if defined(SANDREEL_PAIRS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SANDREEL_PAIRS_INL
#undef SANDREEL_PAIRS_INL
#else
#define SANDREEL_PAIRS_INL
#endif

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <span>
#include <utility>

#include "dem/blocks_inl.hpp"
#include "dem/springs_inl.hpp"
#include "particles/neighbours.hpp"
#include "support/numeric.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {

inline void list_patch_pairs(const Particles& grains, int index, const NeighbourList& neighbours,
                             PairList& list) {
  const Patch patch = patch_at(grains, index);
  list.pairs.clear();
  list.near_sides.clear();
  list.furthest = 0;
  const std::int32_t* blocks = neighbours.data();
  for (int first = patch.begin; first < patch.end; first += lanes()) {
    for (const std::int32_t other : take_block(blocks)) {
      assert(other > first);
      list.pairs.push_back({first, other});
      list.furthest = std::max(list.furthest, other - first);
    }
    list.near_sides.push_back(0);
  }
  list.near_pairs.assign((list.pairs.size() + kPairsInWord - 1) / kPairsInWord, 0);
  const std::size_t places = list.pairs.size() + kSides * list.near_sides.size();
  list.springs.resize(std::max(list.springs.size(), places * Springs::width_for(grains.roughness())));
  list.stepped = false;
}

/// A bit for each pair in which some lane is within `range`, over the sum of the radii.
HWY_INLINE std::uint64_t find_near(const Columns& grains, float range,
                                   std::span<const PairList::Pair> pairs) {
  std::uint64_t bits = 0;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const auto [own, other] = pairs[k];
    const Real2 offset = load(grains.x, grains.y, own) - load(grains.x, grains.y, other);
    const Real reach = Real(load(grains.radius + own) + load(grains.radius + other)) * range;
    bits |= std::uint64_t{any_lane(dot(offset, offset) < reach * reach)} << k;
  }
  return bits;
}

/// `add_friction`, with the springs at a `place`.
HWY_INLINE Real rub(const ContactLaw& law, float dt, const ContactGeometry& contact,
                    const NormalForce& normal, Real other_spin, const Springs& springs, int place,
                    Grain& block) {
  Real2 stretch = springs.at(place);
  const Mask either_crushed = hn::Or(was_crushed(block.spin), was_crushed(other_spin));
  const Real excess = add_friction(law, dt, contact, normal, other_spin, either_crushed, stretch, block);
  springs.set(place, {where(normal.touching, stretch.x), where(normal.touching, stretch.y)});
  return excess;
}

/// As PairLoads, in plain pointers.
struct Sums {
  float *x, *y, *torque, *contacts;

  HWY_INLINE void add(std::ptrdiff_t first, Real2 force, Real more_torque, Real more_contacts) const {
    const auto add_to = [first](float* sums, Real terms)
                            HWY_ATTR { hn::StoreU(load(sums + first) + terms.all, kFloats, sums + first); };
    add_to(x, force.x);
    add_to(y, force.y);
    add_to(torque, more_torque);
    add_to(contacts, more_contacts);
  }
};

/// One loop takes the pairs of many blocks, since the processor could not foresee the end of each one's.
template <bool kRough>
HWY_NOINLINE HWY_FLATTEN void sum_pairs(const Particles& all, ContactLaw law, float dt, int patch,
                                        PairList& list, Sums others) {
  const Columns grains(all);
  const Springs springs(list, all.roughness());
  // A load stalls if it overlaps a recent store without matching it, so the patch's own sums are kept apart
  // at first.
  std::array<PatchArray<float>, 4> local{};
  const Sums own{local[0].data(), local[1].data(), local[2].data(), local[3].data()};
  for (int first = 0; first < count_of(list.pairs); first += kPairsInWord) {
    const auto pairs =
        std::span(list.pairs).subspan(first, std::min(kPairsInWord, count_of(list.pairs) - first));
    const std::uint64_t near = find_near(grains, range_of(law), pairs);
    const std::uint64_t was_near = std::exchange(list.near_pairs[first / kPairsInWord], near);
    if constexpr (kRough) {
      each_bit(near & ~was_near, [&](int k) HWY_ATTR {
        springs.set(first + k, list.stepped ? Real2(0, 0) : recall_springs(*all.friction, pairs[k]));
      });
    }
    each_bit(near, [&](int k) HWY_ATTR {
      const PairList::Pair pair = pairs[k];
      Grain block = grains.block(pair.own, kRough);
      const Grain other = grains.block(pair.other, kRough);
      const ContactGeometry contact = pair_geometry(block, other.position, other.velocity, other.radius);
      const NormalForce normal = add_normal_force(law, contact, block);
      const Real excess = kRough ? rub(law, dt, contact, normal, other.spin, springs, first + k, block) : 0;
      const Real touching = where(normal.touching, 1);
      own.add(pair.own % kPatchSize, block.force, block.torque, touching);
      others.add(pair.other, {-block.force.x, -block.force.y}, block.torque + excess, touching);
    });
  }
  for (int k = 0; k < count_of(list.near_sides) * lanes(); k += lanes())
    others.add(patch * kPatchSize + k, load(own.x, own.y, k), load(own.torque + k), load(own.contacts + k));
}

inline void sum_patch_pairs(const Particles& grains, const ContactLaw& law, float dt, int patch,
                            PairList& list, PairLoads& loads) {
  const Sums sums{loads.x.data(), loads.y.data(), loads.torque.data(), loads.contacts.data()};
  (grains.friction ? sum_pairs<true> : sum_pairs<false>)(grains, law, dt, patch, list, sums);
}

/// For the block of a patch that has this `number`, and starts at the grain `first`.
template <bool kRough>
HWY_INLINE void add_sides(const Particles& grains, const Forces& forces, float dt, int number, int first,
                          PairList& list, Grain& block) {
  constexpr std::array<glm::vec2, kSides> kNormals{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
  const std::array gaps{block.position.x, forces.box.x - block.position.x, block.position.y,
                        forces.box.y - block.position.y};
  const Real reach = block.radius * (1 + kBridgeLength);
  const unsigned was_near = std::exchange(list.near_sides[number], 0);
  if (!any_lane(min(min(gaps[0], gaps[1]), min(gaps[2], gaps[3])) < reach)) return;
  for (int side = 0; side < kSides; ++side) {
    if (!any_lane(gaps[side] < reach)) continue;
    list.near_sides[number] |= 1U << side;
    const ContactGeometry contact = side_geometry(block, {kNormals[side].x, kNormals[side].y}, gaps[side]);
    const NormalForce normal = add_normal_force(forces.side, contact, block);
    if constexpr (kRough) {
      const Springs springs(list, grains.roughness());
      const int place = springs.place_of_side(number, side);
      if ((was_near >> side & 1U) == 0)
        springs.set(place,
                    list.stepped ? Real2(0, 0) : recall_springs(*grains.friction, first, side_id(side)));
      rub(forces.side, dt, contact, normal, 0, springs, place, block);
    }
  }
}

/// Takes what the pairs have left in `sums`, and adds the sides.
template <bool kRough>
HWY_NOINLINE void collect_loads(const Particles& all, Patch patch, Forces forces, float dt, PairList& list,
                                AlternateLoads& sums, Loads& loads) {
  const Columns grains(all);
  const auto taker = [&sums](Column<float> PairLoads::*column) HWY_ATTR {
    return [even = (sums[0].*column).data(), odd = (sums[1].*column).data()](int first) HWY_ATTR {
      const Real sum = load(even + first) + load(odd + first);
      store(0, even + first);
      store(0, odd + first);
      return sum;
    };
  };
  const std::array take{taker(&PairLoads::x), taker(&PairLoads::y), taker(&PairLoads::torque),
                        taker(&PairLoads::contacts)};
  for (int number = 0, first = patch.begin; first < patch.end; ++number, first += lanes()) {
    Grain block = grains.block(first, kRough);
    block.force = {take[0](first), take[1](first)};
    if constexpr (kRough) block.torque = take[2](first);
    store(where(relieve_crushed(forces, take[3](first), block), 1), &loads.crushed[first - patch.begin]);
    add_sides<kRough>(all, forces, dt, number, first, list, block);
    store_loads(block, first - patch.begin, loads);
  }
  list.stepped = true;
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
