// The vectors that the kernels work on. It is read once for each instruction set, hence this guard.
#if defined(SANDREEL_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SANDREEL_SIMD_INL
#undef SANDREEL_SIMD_INL
#else
#define SANDREEL_SIMD_INL
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "particles/column.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, kMaxLanes>;
using Ints = hn::RebindToSigned<Floats>;
using FloatVec = hn::Vec<Floats>;
using IntVec = hn::Vec<Ints>;
using Mask = hn::Mask<Floats>;
constexpr Floats kFloats;
constexpr Ints kInts;

HWY_INLINE int lanes() { return static_cast<int>(hn::Lanes(kFloats)); }

HWY_INLINE FloatVec broadcast(float value) { return hn::Set(kFloats, value); }
HWY_INLINE IntVec broadcast_int(std::int32_t value) { return hn::Set(kInts, value); }

HWY_INLINE FloatVec load(const float* values) { return hn::LoadU(kFloats, values); }
HWY_INLINE IntVec load(const std::int32_t* values) { return hn::LoadU(kInts, values); }

HWY_INLINE FloatVec clamp(FloatVec value, FloatVec min, FloatVec max) {
  return hn::Min(hn::Max(value, min), max);
}
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(kFloats, mask); }

/// 2 / sqrt(squared), from the processor's estimate and one Newton step.
HWY_INLINE FloatVec twice_inverse_root(FloatVec squared) {
  const FloatVec guess = hn::ApproximateReciprocalSqrt(squared);
  return guess * hn::NegMulAdd(squared * guess, guess, broadcast(3));
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
