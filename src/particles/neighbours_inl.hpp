// Filters candidate neighbours. It is read once for each instruction set, hence this guard.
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

/// Copies to `kept` those of `others` at which some particle of the block has a neighbour, and returns how
/// many there are. The results are gathered as bits first: a branch on each could not be predicted, and a
/// store whose address depended on each would stall the next loads.
HWY_INLINE int keep_neighbours(const Particles& particles, Cutoff cutoff, int block,
                               std::span<const std::int32_t> others, std::int32_t* kept) {
  const float* xs = particles.x.data();
  const float* ys = particles.y.data();
  const float* radii = particles.radius.data();
  const FloatVec x = load(xs + block);
  const FloatVec y = load(ys + block);
  const FloatVec own_reach = hn::MulAdd(load(radii + block), broadcast(cutoff.scale), broadcast(cutoff.skin));
  int count = 0;
  while (!others.empty()) {
    const auto batch = others.first(std::min<std::size_t>(64, others.size()));
    std::uint64_t near_bits = 0;
    for (std::size_t k = batch.size(); k > 0; --k) {
      const FloatVec dx = x - load(xs + batch[k - 1]);
      const FloatVec dy = y - load(ys + batch[k - 1]);
      const FloatVec reach = hn::MulAdd(load(radii + batch[k - 1]), broadcast(cutoff.scale), own_reach);
      near_bits = 2 * near_bits + (any_lane(hn::MulAdd(dx, dx, dy * dy) < reach * reach) ? 1 : 0);
    }
    for (; near_bits != 0; near_bits &= near_bits - 1) kept[count++] = batch[std::countr_zero(near_bits)];
    others = others.subspan(batch.size());
  }
  return count;
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
