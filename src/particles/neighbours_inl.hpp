// Picks out neighbours. It is read once for each instruction set, hence this guard.
#if defined(SANDREEL_NEIGHBOURS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SANDREEL_NEIGHBOURS_INL
#undef SANDREEL_NEIGHBOURS_INL
#else
#define SANDREEL_NEIGHBOURS_INL
#endif

#include <algorithm>
#include <bit>
#include <span>

#include "particles/neighbours.hpp"
#include "particles/particles.hpp"
#include "particles/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {

/// Copies to `kept` those of `others` at which some grain of the block has a neighbour, and returns how
/// many there are. The verdicts are gathered as bits first: a branch on each could not be predicted, and
/// a store whose place hung on each would hold up the next loads.
HWY_INLINE int sift(const Grains& grains, Nearness nearness, int block, std::span<const std::int32_t> others,
                    std::int32_t* kept) {
  const float* xs = grains.x.data();
  const float* ys = grains.y.data();
  const float* radii = grains.radius.data();
  const Real x = load(xs + block);
  const Real y = load(ys + block);
  const Real own_reach = hn::MulAdd(load(radii + block), all(nearness.scale), all(nearness.skin));
  int count = 0;
  while (!others.empty()) {
    const auto batch = others.first(std::min<std::size_t>(64, others.size()));
    std::uint64_t verdicts = 0;
    for (std::size_t k = batch.size(); k > 0; --k) {
      const Real dx = x - load(xs + batch[k - 1]);
      const Real dy = y - load(ys + batch[k - 1]);
      const Real reach = hn::MulAdd(load(radii + batch[k - 1]), all(nearness.scale), own_reach);
      verdicts = 2 * verdicts + (any(hn::MulAdd(dx, dx, dy * dy) < reach * reach) ? 1 : 0);
    }
    for (; verdicts != 0; verdicts &= verdicts - 1) kept[count++] = batch[std::countr_zero(verdicts)];
    others = others.subspan(batch.size());
  }
  return count;
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
