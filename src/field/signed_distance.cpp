#include "field/signed_distance.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>
#include <vector>

#include "support/numeric.hpp"
#include "support/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/signed_distance.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set
#include <hwy/highway.h>

// First the distance to the other colour within each column is found. Along a row, the squared distance
// at x is then the least of (x - k)² + column[k]² over all k. These are whole numbers below 2^24 for
// masks of up to 2048 x 2048, so floats hold them exactly.
HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr int kMaxLanes = 16;
using Floats = hn::CappedTag<float, kMaxLanes>;
using FloatVec = hn::Vec<Floats>;
constexpr Floats kFloats;
constexpr float kNone = std::numeric_limits<float>::max();

HWY_INLINE FloatVec broadcast(float value) { return hn::Set(kFloats, value); }

struct Nearest {
  int column;
  float distance;
};

/// The column in [first, last] that is nearest to x. `squares` holds each one's squared distance.
HWY_INLINE Nearest nearest_column(const float* squares, int x, int first, int last) {
  FloatVec min = broadcast(kNone);
  FloatVec where = broadcast(0);
  for (int k = first; k <= last; k += static_cast<int>(hn::Lanes(kFloats))) {
    const FloatVec column = hn::Iota(kFloats, 0) + broadcast(to_float(k));
    const FloatVec across = column - broadcast(to_float(x));
    const FloatVec squared =
        hn::Max(hn::MulAdd(across, across, hn::LoadU(kFloats, squares + k)),
                hn::IfThenElseZero(column > broadcast(to_float(last)), broadcast(kNone)));
    where = hn::Max(where, hn::IfThenElseZero(squared < min, column));
    min = hn::Min(min, squared);
  }
  const FloatVec best = hn::MinOfLanes(kFloats, min);
  const float column =
      hn::GetLane(hn::MinOfLanes(kFloats, hn::IfThenElse(min == best, where, broadcast(kNone))));
  return {static_cast<int>(column), std::sqrt(hn::GetLane(best))};
}

/// Solves cells [begin, end) from columns [first, last]. The nearest column never moves left as x moves
/// right, so two vectors of cells need try only the columns between those that are nearest to their ends.
HWY_INLINE void solve_run(const float* squares, int begin, int end, int first, int last, float* result) {
  const int lanes = static_cast<int>(hn::Lanes(kFloats));
  Nearest left{first, to_float(last - first)};
  for (int x = begin; x < end; x += 2 * lanes) {
    const int right_x = std::min(x + 2 * lanes, end) - 1;
    const int furthest = std::min(last, right_x + static_cast<int>(left.distance) + 2 * lanes + 1);
    const Nearest right = nearest_column(squares, right_x, left.column, furthest);
    FloatVec across = hn::Iota(kFloats, 0) + broadcast(to_float(x - left.column));
    FloatVec min = broadcast(kNone);
    FloatVec next_min = min;
    for (int k = left.column; k <= right.column; ++k, across -= broadcast(1)) {
      const FloatVec next = across + broadcast(to_float(lanes));
      min = hn::Min(min, hn::MulAdd(across, across, broadcast(squares[k])));
      next_min = hn::Min(next_min, hn::MulAdd(next, next, broadcast(squares[k])));
    }
    hn::StoreU(min, kFloats, result + x);
    hn::StoreU(next_min, kFloats, result + x + lanes);
    left = right;
  }
}

void column_distances(const Grid& mask, float far, int left, int right, Grid& distance) {
  std::fill(distance.row(0) + left, distance.row(0) + right, far + 1);
  const auto carry = [&](int from, int to, bool first) HWY_ATTR {
    const float* HWY_RESTRICT colour_from = mask.row(from);
    const float* HWY_RESTRICT colour_to = mask.row(to);
    const float* HWY_RESTRICT known = distance.row(from);
    float* HWY_RESTRICT out = distance.row(to);
    for (int x = left; x < right; ++x) {
      const float carried = colour_from[x] == colour_to[x] ? known[x] + 1 : 1;
      out[x] = HWY_MIN(first ? far + 1 : out[x], carried);
    }
  };
  for (int y = 1; y < mask.height(); ++y) carry(y - 1, y, true);
  for (int y = mask.height() - 2; y >= 0; --y) carry(y + 1, y, false);
}

/// Nothing beyond the ends of a run of one colour can be nearer than those ends, so each run is solved
/// alone, and both signs take one pass.
void finish_rows(const Grid& mask, float far, int bottom, int top, Grid& distance) {
  const int width = mask.width();
  std::vector<float> squares(width + 2 * kMaxLanes);
  std::vector<float> solved(squares.size());
  for (int y = bottom; y < top; ++y) {
    const float* colour = mask.row(y);
    float* row = distance.row(y);
    for (int x = 0; x < width; ++x) squares[x] = row[x] * row[x];
    for (int begin = 0, end = 0; begin < width; begin = end) {
      for (end = begin; end < width; end += static_cast<int>(hn::Lanes(kFloats))) {
        if (end + kMaxLanes > width ||
            !hn::AllTrue(kFloats, hn::LoadU(kFloats, colour + end) == broadcast(colour[begin])))
          break;
      }
      while (end < width && colour[end] == colour[begin]) ++end;
      if (begin > 0) squares[begin - 1] = 0;
      const float beyond = squares[end];
      squares[end] = 0;
      solve_run(squares.data(), begin, end, std::max(begin - 1, 0), std::min(end, width - 1), solved.data());
      squares[end] = beyond;
    }
    for (int x = 0; x < width; ++x) {
      const float to_outline = std::sqrt(solved[x]) - 0.5F;
      row[x] = HWY_MIN(to_outline, far) * (1 - 2 * colour[x]);
    }
  }
}

}  // namespace
}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(column_distances);
HWY_EXPORT(finish_rows);

Grid signed_distance(const Grid& mask) {
  assert(mask.width() <= 2048 && mask.height() <= 2048);
  const float far = to_float(mask.width() + mask.height());
  Grid distance;
  distance.resize(mask.size());
  parallel_for(mask.width(), 192, [&](int left, int right) {
    HWY_DYNAMIC_DISPATCH(column_distances)(mask, far, left, right, distance);
  });
  balanced_for(mask.height(), 48, [&](int bottom, int top) {
    HWY_DYNAMIC_DISPATCH(finish_rows)(mask, far, bottom, top, distance);
  });
  distance.mirror_border();
  return distance;
}

}  // namespace sandreel
#endif
