#include "particles/field_sampling.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "particles/field_sampling.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set

#include "particles/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {

/// Gathers are slow, so each grain's two pairs of cells are fetched
/// with plain loads and mixed upwards; the mix across is then done for all lanes at once.
void add_to_patch(const VectorField& field, glm::vec2 box, const Grains& grains, int patch,
                  PatchVectors& sums) {
  const int first = patch * kPatchGrains;
  const auto in_cells = [&](const Column<float>& position, int k, float side, int cells) HWY_ATTR {
    const Real in_box = clamp(load(&position[first + k]), all(0), all(side));
    return hn::MulAdd(in_box, all(static_cast<float>(cells) / side), all(0.5F));
  };
  const auto up = static_cast<std::int32_t>(field.stride());
  PatchArray<std::int32_t> cell;
  PatchArray<float> across_share;
  PatchArray<float> up_share;
  int count = 0;
  for (; count < std::min(kPatchGrains, grains.size() - first); count += lanes()) {
    const Real x = in_cells(grains.x, count, box.x, field.size().width);
    const Real y = in_cells(grains.y, count, box.y, field.size().height);
    const Whole column = hn::ConvertTo(kWholes, x);
    const Whole row = hn::ConvertTo(kWholes, y);
    hn::Store(row * whole(up) + column + column, kWholes, &cell[count]);
    hn::Store(x - hn::ConvertTo(kReals, column), kReals, &across_share[count]);
    hn::Store(y - hn::ConvertTo(kReals, row), kReals, &up_share[count]);
  }

  const hn::CappedTag<float, 4> four;
  const float* corner = field.row(-1) - 2;
  PatchArray<float, 4> mixed;
#pragma GCC unroll 4
  for (int k = 0; k < count; ++k) {
    for (std::size_t part = 0; part < 4; part += hn::Lanes(four)) {
      const auto low = hn::LoadU(four, corner + cell[k] + part);
      const auto high = hn::LoadU(four, corner + cell[k] + up + part);
      hn::Store(hn::MulAdd(high - low, hn::Set(four, up_share[k]), low), four, &mixed[4 * k + part]);
    }
  }

  for (int k = 0; k < count; k += lanes()) {
    Real left_x;
    Real left_y;
    Real right_x;
    Real right_y;
    hn::LoadInterleaved4(kReals, &mixed[4 * k], left_x, left_y, right_x, right_y);
    const Truth held = load(&grains.grip[first + k]) == all(1);
    const auto add = [&](Real left, Real right, float* sum) HWY_ATTR {
      const Real between = hn::MulAdd(right - left, load(&across_share[k]), left);
      hn::Store(load(sum) + hn::IfThenElseZero(held, between), kReals, sum);
    };
    add(left_x, right_x, &sums.x[k]);
    add(left_y, right_y, &sums.y[k]);
  }
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(add_to_patch);

void add_field(const VectorField& field, glm::vec2 box, const Grains& grains, int patch, PatchVectors& sums) {
  HWY_DYNAMIC_DISPATCH(add_to_patch)(field, box, grains, patch, sums);
}

}  // namespace sandreel
#endif
