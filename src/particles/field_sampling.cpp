#include "particles/field_sampling.hpp"

#include <algorithm>
#include <cassert>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "particles/field_sampling.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set

#include "particles/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {
namespace {

/// Gathers are slow, so each particle's two pairs of cells are fetched with plain loads and interpolated in
/// y. The interpolation in x is then done for all lanes at once.
void add_to_patch(const VectorField& field, glm::vec2 box, const Particles& particles, int patch,
                  PatchVectors& sums) {
  const int first = patch * kPatchSize;
  const auto in_cells = [&](const Column<float>& position, int k, float side, int cells) HWY_ATTR {
    const FloatVec in_box = clamp(load(&position[first + k]), 0, side).all;
    return hn::MulAdd(in_box, broadcast(static_cast<float>(cells) / side), broadcast(0.5F));
  };
  const auto up = static_cast<std::int32_t>(field.stride());
  PatchArray<std::int32_t> cell;
  PatchArray<float> across_fraction;
  PatchArray<float> up_fraction;
  int count = 0;
  for (; count < std::min(kPatchSize, particles.size() - first); count += lanes()) {
    const FloatVec x = in_cells(particles.x, count, box.x, field.size().width);
    const FloatVec y = in_cells(particles.y, count, box.y, field.size().height);
    const IntVec column = hn::ConvertTo(kInts, x);
    const IntVec row = hn::ConvertTo(kInts, y);
    hn::Store(row * broadcast_int(up) + column + column, kInts, &cell[count]);
    hn::Store(x - hn::ConvertTo(kFloats, column), kFloats, &across_fraction[count]);
    hn::Store(y - hn::ConvertTo(kFloats, row), kFloats, &up_fraction[count]);
  }

  const hn::CappedTag<float, 4> four;
  const float* corner = field.row(-1) - 2;
  PatchArray<float, 4> mixed;
#pragma GCC unroll 4
  for (int k = 0; k < count; ++k) {
    for (std::size_t part = 0; part < 4; part += hn::Lanes(four)) {
      const auto low = hn::LoadU(four, corner + cell[k] + part);
      const auto high = hn::LoadU(four, corner + cell[k] + up + part);
      hn::Store(hn::MulAdd(high - low, hn::Set(four, up_fraction[k]), low), four, &mixed[4 * k + part]);
    }
  }

  for (int k = 0; k < count; k += lanes()) {
    FloatVec left_x;
    FloatVec left_y;
    FloatVec right_x;
    FloatVec right_y;
    hn::LoadInterleaved4(kFloats, &mixed[4 * k], left_x, left_y, right_x, right_y);
    const Mask held = load(&particles.coupling[first + k]) == broadcast(1);
    const auto add = [&](FloatVec left, FloatVec right, float* sum) HWY_ATTR {
      const FloatVec between = hn::MulAdd(right - left, load(&across_fraction[k]), left);
      hn::Store(load(sum) + hn::IfThenElseZero(held, between), kFloats, sum);
    };
    add(left_x, right_x, &sums.x[k]);
    add(left_y, right_y, &sums.y[k]);
  }
}

}  // namespace
}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(add_to_patch);

void add_field(const VectorField& field, glm::vec2 box, const Particles& particles, int patch,
               PatchVectors& sums) {
  assert(field.size().area() > 0 && patch < patches_of(particles.size()));
  HWY_DYNAMIC_DISPATCH(add_to_patch)(field, box, particles, patch, sums);
}

}  // namespace sandreel
#endif
