// Compiles shaders/shading.glsl for vectors of pixels. It is read once for each instruction set, hence this
// guard.
#if defined(SANDREEL_SHADING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SANDREEL_SHADING_INL
#undef SANDREEL_SHADING_INL
#else
#define SANDREEL_SHADING_INL
#endif

#include <hwy/highway.h>

#include "draw/style.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Value>
concept Pixels = requires(Value value) {
  value.raw;
};

#define SHADING          \
  template <Pixels Real> \
  HWY_INLINE
#define OUT(name) Real& name
#undef INOUT  // that of support/glsl.hpp takes a type
#define INOUT(name) Real& name

SHADING Real all(float value) { return hn::Set(hn::DFromV<Real>(), value); }
SHADING Real operator+(Real one, float other) { return one + all<Real>(other); }
SHADING Real operator-(Real one, float other) { return one - all<Real>(other); }
SHADING Real operator*(Real one, float other) { return one * all<Real>(other); }
SHADING Real min(Real one, Real other) { return hn::Min(one, other); }
SHADING Real max(Real one, Real other) { return hn::Max(one, other); }
SHADING Real min(Real one, float other) { return hn::Min(one, all<Real>(other)); }
SHADING Real max(Real one, float other) { return hn::Max(one, all<Real>(other)); }
SHADING Real abs(Real value) { return hn::Abs(value); }
SHADING Real floor(Real value) { return hn::Floor(value); }
SHADING Real fract(Real value) { return value - hn::Floor(value); }
SHADING Real sqrt(Real value) { return hn::Sqrt(value); }
using sandreel::fract, sandreel::min, sandreel::sqrt;

/// As in shaders/prelude.glsl.
SHADING Real chance(Real whole) {
  const hn::RebindToSigned<hn::DFromV<Real>> ints;
  const hn::RebindToUnsigned<hn::DFromV<Real>> words;
  auto bits = hn::BitCast(words, hn::ConvertTo(ints, whole)) * hn::Set(words, 0x9E3779B1U);
  bits = (bits ^ hn::ShiftRight<15>(bits)) * hn::Set(words, 0x85EBCA6BU);
  return hn::ConvertTo(hn::DFromV<Real>(), hn::BitCast(ints, hn::ShiftRight<8>(bits))) * 0x1p-24F;
}

SHADING Real reciprocal(Real value) {
  const Real guess = hn::ApproximateReciprocal(value);
  return guess * hn::NegMulAdd(value, guess, all<Real>(2));
}

#include "shaders/shading.glsl"

#undef SHADING
#undef OUT
#undef INOUT

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
