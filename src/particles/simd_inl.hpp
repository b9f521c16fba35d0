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
using Reals = hn::CappedTag<float, kMostLanes>;
using Wholes = hn::RebindToSigned<Reals>;
using Real = hn::Vec<Reals>;
using Whole = hn::Vec<Wholes>;
using Truth = hn::Mask<Reals>;
constexpr Reals kReals;
constexpr Wholes kWholes;

HWY_INLINE int lanes() { return static_cast<int>(hn::Lanes(kReals)); }

HWY_INLINE Real all(float value) { return hn::Set(kReals, value); }
HWY_INLINE Whole whole(std::int32_t value) { return hn::Set(kWholes, value); }

HWY_INLINE Real load(const float* values) { return hn::LoadU(kReals, values); }
HWY_INLINE Whole load(const std::int32_t* values) { return hn::LoadU(kWholes, values); }

HWY_INLINE Real clamp(Real value, Real least, Real most) { return hn::Min(hn::Max(value, least), most); }
HWY_INLINE bool any(Truth truth) { return !hn::AllFalse(kReals, truth); }

/// 2 / sqrt(squared), from the processor's estimate and one Newton step.
HWY_INLINE Real twice_inverse_root(Real squared) {
  const Real guess = hn::ApproximateReciprocalSqrt(squared);
  return guess * hn::NegMulAdd(squared * guess, guess, all(3));
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
