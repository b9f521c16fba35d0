// The vectors that the kernels work on. It is read once for each instruction set, hence this guard.
#if defined(SANDREEL_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SANDREEL_SIMD_INL
#undef SANDREEL_SIMD_INL
#else
#define SANDREEL_SIMD_INL
#endif

#include <hwy/highway.h>

#include <cstddef>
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

// What follows lets the rules in shaders/rules run on vectors, as shaders/compute/lanes.glsl does on the GPU.
// The compiler fuses their products and sums.
#undef LANEWISE
#define LANEWISE HWY_INLINE
#define PRECISE const

constexpr float kTinySquare = 1e-20F;  // keeps two particles in one spot from dividing by 0

/// A number for each lane. A float stands for the same in all.
struct Real {
  FloatVec all;

  HWY_INLINE Real(FloatVec values) : all(values) {}        // NOLINT(google-explicit-constructor)
  HWY_INLINE Real(float value) : all(broadcast(value)) {}  // NOLINT(google-explicit-constructor)
};

HWY_INLINE Real operator+(Real a, Real b) { return a.all + b.all; }
HWY_INLINE Real operator-(Real a, Real b) { return a.all - b.all; }
HWY_INLINE Real operator*(Real a, Real b) { return a.all * b.all; }
HWY_INLINE Real operator/(Real a, Real b) { return a.all / b.all; }
HWY_INLINE Real operator-(Real a) { return hn::Neg(a.all); }
HWY_INLINE void operator+=(Real& a, Real b) { a = a + b; }
HWY_INLINE void operator-=(Real& a, Real b) { a = a - b; }
HWY_INLINE void operator*=(Real& a, Real b) { a = a * b; }
HWY_INLINE Mask operator<(Real a, Real b) { return a.all < b.all; }
HWY_INLINE Mask operator>(Real a, Real b) { return a.all > b.all; }
HWY_INLINE Mask operator==(Real a, Real b) { return a.all == b.all; }

HWY_INLINE Real min(Real a, Real b) { return hn::Min(a.all, b.all); }
HWY_INLINE Real max(Real a, Real b) { return hn::Max(a.all, b.all); }
HWY_INLINE Real clamp(Real value, Real lower, Real upper) { return min(max(value, lower), upper); }
HWY_INLINE Real abs(Real value) { return hn::Abs(value.all); }
HWY_INLINE Real sqrt(Real value) { return hn::Sqrt(value.all); }
HWY_INLINE Real with_sign_of(Real sign, Real size) { return hn::CopySign(size.all, sign.all); }

HWY_INLINE bool any_lane(Mask mask) { return !hn::AllFalse(kFloats, mask); }
HWY_INLINE Real where(Mask mask, Real value) { return hn::IfThenElseZero(mask, value.all); }
HWY_INLINE Real unless(Mask mask, Real value) { return hn::IfThenZeroElse(mask, value.all); }
HWY_INLINE Mask first_lanes(int count) {
  return hn::RebindMask(kFloats, hn::Iota(kInts, 0) < broadcast_int(count));
}
HWY_INLINE void store(Real value, float* aligned) { hn::Store(value.all, kFloats, aligned); }

/// The processor's estimate; and twice the exact value, by one Newton step from that.
HWY_INLINE Real rough_inverse_root(Real squared) { return hn::ApproximateReciprocalSqrt(squared.all); }
HWY_INLINE Real twice_inverse_root(Real squared) {
  const Real guess = rough_inverse_root(squared);
  return guess * (3 - squared * guess * guess);
}
HWY_INLINE Real inverse_root(Real squared) { return twice_inverse_root(squared) * 0.5F; }

struct Real2 {
  Real x, y;

  HWY_INLINE Real2(Real first, Real second) : x(first), y(second) {}
};

HWY_INLINE Real2 operator+(Real2 a, Real2 b) { return {a.x + b.x, a.y + b.y}; }
HWY_INLINE Real2 operator-(Real2 a, Real2 b) { return {a.x - b.x, a.y - b.y}; }
HWY_INLINE Real2 operator*(Real2 a, Real b) { return {a.x * b, a.y * b}; }
HWY_INLINE void operator+=(Real2& a, Real2 b) { a = a + b; }
HWY_INLINE Real dot(Real2 a, Real2 b) { return hn::MulAdd(a.x.all, b.x.all, (a.y * b.y).all); }
HWY_INLINE Real cross(Real2 a, Real2 b) { return hn::MulSub(a.x.all, b.y.all, (a.y * b.x).all); }
HWY_INLINE Real nonzero_square(Real2 a) { return a.x * a.x + (a.y * a.y + kTinySquare); }
HWY_INLINE Real2 choose(Mask mask, Real2 yes, Real2 no) {
  return {hn::IfThenElse(mask, yes.x.all, no.x.all), hn::IfThenElse(mask, yes.y.all, no.y.all)};
}
HWY_INLINE Real2 load(const float* x, const float* y, std::ptrdiff_t first) {
  return {load(x + first), load(y + first)};
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
