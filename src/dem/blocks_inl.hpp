// What the kernels of every contact law share. It is read once for each instruction set, hence this guard.
#if defined(SANDREEL_BLOCKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SANDREEL_BLOCKS_INL
#undef SANDREEL_BLOCKS_INL
#else
#define SANDREEL_BLOCKS_INL
#endif

#include <algorithm>
#include <cstddef>

#include "particles/particles.hpp"
#include "particles/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {

#include "shaders/rules/dem.glsl"

/// The columns of the grains, as plain pointers that can stay in registers.
struct Columns {
  const float *x, *y, *vx, *vy, *radius, *spin;

  explicit Columns(const Particles& grains)
      : x(grains.x.data()),
        y(grains.y.data()),
        vx(grains.vx.data()),
        vy(grains.vy.data()),
        radius(grains.radius.data()),
        spin(grains.friction ? grains.friction->spin.data() : nullptr) {}

  /// A vector of consecutive grains.
  [[nodiscard]] HWY_INLINE Grain block(std::ptrdiff_t first, bool rough) const {
    return {load(x, y, first),
            load(vx, vy, first),
            load(radius + first),
            rough ? load(spin + first) : broadcast(0),
            {0, 0},
            0};
  }
};

/// What acts on the grains of a patch. Each pass over the patch is short, so that the processor can
/// work on several blocks at once.
struct Loads {
  PatchVectors force;
  PatchArray<float> torque;
  PatchArray<float> crushed;  ///< Only with friction.
};

struct Patch {
  int begin;
  int end;
};

inline Patch patch_at(const Particles& grains, int index) {
  return {index * kPatchSize, std::min((index + 1) * kPatchSize, grains.size())};
}

HWY_INLINE void store_loads(const Grain& block, int index, Loads& loads) {
  store(block.force.x, &loads.force.x[index]);
  store(block.force.y, &loads.force.y[index]);
  store(block.torque, &loads.torque[index]);
}

/// A crushed grain has no spin. Its partners tell that it is crushed by that being a negative zero.
constexpr float kCrushedSpin = -0.F;

HWY_INLINE Mask was_crushed(Real spin) {
  return hn::RebindMask(kFloats, hn::BitCast(kInts, spin.all) == hn::BitCast(kInts, broadcast(kCrushedSpin)));
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
