#include "field/stencils.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <numeric>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/stencils.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set
#include <hwy/highway.h>

// The loops are plain enough for the compiler to vectorise them for each target.
HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {
namespace {

using In = const float* HWY_RESTRICT;
using Out = float* HWY_RESTRICT;
using Index = std::ptrdiff_t;

constexpr int kGroupRows = 16;
int groups_in(Size size) { return (size.height + kGroupRows - 1) / kGroupRows; }

/// As `each_band`, in bands that are the same for any number of threads. The end of a vectorised loop may be
/// rounded otherwise than its middle.
template <typename Work>
HWY_INLINE void each_row_group(Size size, Work work) {
  each_band({size.width * kGroupRows, groups_in(size)}, [&](int begin, int end) HWY_ATTR {
    for (int group = begin; group < end; ++group)
      work(group * kGroupRows, std::min((group + 1) * kGroupRows, size.height));
  });
}

template <typename Work>
HWY_INLINE void each_row(Size size, Work work) {
  each_row_group(size, [&](int bottom, int top) HWY_ATTR {
    for (int y = bottom; y < top; ++y) work(y);
  });
}

/// Calls `work(first, count)` on runs of cells, counted from the first inside the border. Rows are run
/// together, borders and all: the border has no faces, source or step, so it comes out as 0.
template <typename Work>
HWY_INLINE void each_span(const Grid& grid, Work work) {
  each_row_group(grid.size(), [&](int bottom, int top) HWY_ATTR {
    work(bottom * grid.stride(), (top - bottom) * grid.stride() - 2);
  });
}

/// By column, so that it is vectorised and still adds in a fixed order.
template <typename Term>
HWY_INLINE float sum_over(Size size, Term term) {
  std::vector<double> totals(groups_in(size));
  each_row_group(size, [&](int bottom, int top) HWY_ATTR {
    std::array<float, 32> columns{};  // which stay in registers
    const auto width = static_cast<std::size_t>(size.width);
    const std::size_t whole = width - width % columns.size();
    float rest = 0;
    for (int y = bottom; y < top; ++y) {
      for (std::size_t x = 0; x < whole; x += columns.size()) {
        for (std::size_t k = 0; k < columns.size(); ++k) columns[k] += term(x + k, y);
      }
      float tail = 0;
      for (std::size_t x = whole; x < width; ++x) tail += term(x, y);
      rest += tail;
    }
    totals[bottom / kGroupRows] = std::reduce(columns.begin(), columns.end(), double{rest});
  });
  return static_cast<float>(std::accumulate(totals.begin(), totals.end(), 0.0));
}

float sum(const Grid& values) {
  return sum_over(values.size(), [&](std::size_t x, int y) HWY_ATTR { return values.row(y)[x]; });
}

float sum_outside(const Grid& values, const Grid& distance) {
  return sum_over(values.size(), [&](std::size_t x, int y) HWY_ATTR {
    return values.row(y)[x] * HWY_MAX(distance.row(y)[x], 0.F);
  });
}

void combine(const Grid& a, float a_weight, const Grid& b, float b_weight, Grid& result) {
  assert(a.size() == result.size() && b.size() == result.size());
  const float* first = a.row(-1) - 1;
  const float* second = b.row(-1) - 1;
  float* out = result.row(-1) - 1;
  const Index up = a.stride();
  each_row_group({a.width(), a.height() + 2}, [=](int bottom, int top) HWY_ATTR {
    const float a_gain = a_weight;  // which no store can change
    const float b_gain = b_weight;
    for (Index k = bottom * up; k < top * up; ++k) out[k] = a_gain * first[k] + b_gain * second[k];
  });
}

HWY_INLINE float blur_along(In row, Index x) { return row[x - 1] + 2 * row[x] + row[x + 1]; }

void blur(const Grid& source, Grid& result) {
  assert(source.size() == result.size() && &source != &result);
  const Index up = source.stride();
  each_row(source.size(), [&, up](int y) HWY_ATTR {
    In in = source.row(y);
    Out out = result.row(y);
    for (Index x = 0; x < up - 2; ++x) {
      out[x] = (blur_along(in, x - up) + 2 * blur_along(in, x) + blur_along(in, x + up)) / 16;
    }
  });
}

HWY_NOINLINE void blur_mix_row(In a, float a_gain, In b, float b_gain, Index down, Index up, Out line,
                               Index end) {
  for (Index x = 0; x < end; ++x)
    line[x] = a_gain * (a[x - down] + 2 * a[x] + a[x + up]) + b_gain * (b[x - down] + 2 * b[x] + b[x + up]);
  line[-1] = line[0];
  line[end] = line[end - 1];
}

void blur_mix(const Grid& a, float a_weight, const Grid& b, float b_weight, Grid& result) {
  assert(a.size() == result.size() && b.size() == result.size() && &a != &result && &b != &result);
  each_row_group(a.size(), [&](int bottom, int top) HWY_ATTR {
    std::vector<float> line(a.stride());
    for (int y = bottom; y < top; ++y) {
      blur_mix_row(a.row(y), a_weight / 16, b.row(y), b_weight / 16, y > 0 ? a.stride() : 0,
                   y + 1 < a.height() ? a.stride() : 0, &line[1], a.width());
      In in = &line[1];
      Out out = result.row(y);
      for (Index x = 0, end = a.width(); x < end; ++x) out[x] = blur_along(in, x);
    }
  });
}

void set_faces(const Grid& weight, float min, Conductances& result) {
  const Index up = weight.stride();
  each_row(weight.size(), [&, up, min](int y) HWY_ATTR {
    In in = weight.row(y);
    Out west = result.west.row(y);
    Out south = result.south.row(y);
    for (Index x = 0; x < up - 2; ++x) {
      west[x] = HWY_MIN(HWY_MAX((in[x] + in[x - 1]) / 2, min), 1.F);
      south[x] = HWY_MIN(HWY_MAX((in[x] + in[x - up]) / 2, min), 1.F);
    }
    west[0] = 0;
  });
  std::fill_n(result.south.row(0), weight.width(), 0.F);
}

void set_step(Conductances& faces) {
  const Index up = faces.step.stride();
  each_row(faces.step.size(), [&, up](int y) HWY_ATTR {
    In west = faces.west.row(y);
    In south = faces.south.row(y);
    Out step = faces.step.row(y);
    for (Index x = 0; x < up - 2; ++x) {
      step[x] = kJacobiDamping / (west[x] + west[x + 1] + south[x] + south[x + up]);
    }
  });
}

HWY_INLINE float inflow(In west, In south, In pressure, Index x, Index up) {
  const float here = pressure[x];
  return west[x] * (pressure[x - 1] - here) + west[x + 1] * (pressure[x + 1] - here) +
         south[x] * (pressure[x - up] - here) + south[x + up] * (pressure[x + up] - here);
}

void first_sweep(const Conductances& faces, const Grid& source, Grid& result) {
  each_span(source, [&](Index first, Index count) HWY_ATTR {
    In step = faces.step.row(0) + first;
    In given = source.row(0) + first;
    Out out = result.row(0) + first;
    for (Index k = 0; k < count; ++k) out[k] = step[k] * given[k];
  });
}

HWY_NOINLINE void sweep_span(In west, In south, In step, In given, In old, Out out, Index up, Index end) {
  for (Index k = 0; k < end; ++k) out[k] = old[k] + step[k] * (given[k] + inflow(west, south, old, k, up));
}

void sweep(const Conductances& faces, const Grid& source, const Grid& pressure, Grid& result) {
  assert(&pressure != &result);
  each_span(source, [&](Index first, Index count) HWY_ATTR {
    sweep_span(faces.west.row(0) + first, faces.south.row(0) + first, faces.step.row(0) + first,
               source.row(0) + first, pressure.row(0) + first, result.row(0) + first, source.stride(), count);
  });
}

HWY_NOINLINE void residual_span(In west, In south, In given, In old, Out out, Index up, Index end) {
  for (Index k = 0; k < end; ++k) out[k] = given[k] + inflow(west, south, old, k, up);
}

void residual(const Conductances& faces, const Grid& source, const Grid& pressure, Grid& result) {
  each_span(source, [&](Index first, Index count) HWY_ATTR {
    residual_span(faces.west.row(0) + first, faces.south.row(0) + first, source.row(0) + first,
                  pressure.row(0) + first, result.row(0) + first, source.stride(), count);
  });
}

void restrict_sum(const Grid& fine, Grid& coarse) {
  each_row(coarse.size(), [&](int y) HWY_ATTR {
    In low = fine.row(2 * y);
    In high = fine.row(2 * y + 1);
    Out out = coarse.row(y);
    for (Index x = 0, end = coarse.width(); x < end; ++x) {
      out[x] = low[2 * x] + low[2 * x + 1] + high[2 * x] + high[2 * x + 1];
    }
  });
}

void restrict_faces(const Conductances& fine, Conductances& coarse) {
  each_row(coarse.west.size(), [&](int y) HWY_ATTR {
    In west_low = fine.west.row(2 * y);
    In west_high = fine.west.row(2 * y + 1);
    In south_low = fine.south.row(2 * y);
    Out west = coarse.west.row(y);
    Out south = coarse.south.row(y);
    const Index end = coarse.west.width();
    for (Index x = 0; x < end; ++x) west[x] = (west_low[2 * x] + west_high[2 * x]) / 2;
    for (Index x = 0; x < end; ++x) south[x] = (south_low[2 * x] + south_low[2 * x + 1]) / 2;
  });
}

void prolong_add(const Grid& coarse, Grid& fine) {
  each_row(fine.size(), [&](int y) HWY_ATTR {
    In near = coarse.row(y / 2);
    In far = coarse.row(y / 2 + (y % 2 == 0 ? -1 : 1));
    Out out = fine.row(y);
    for (Index x = 0, end = coarse.width(); x < end; ++x) {
      const float middle = 9 * near[x] + 3 * far[x];
      out[2 * x] += (middle + 3 * near[x - 1] + far[x - 1]) / 16;
      out[2 * x + 1] += (middle + 3 * near[x + 1] + far[x + 1]) / 16;
    }
  });
}

HWY_NOINLINE void drive_row(In pressure, In distance, Out out, Index up, glm::vec2 cell, DriveRule rule) {
  for (Index x = 0; x < up - 2; ++x) {
    const vec2 drive =
        drive_of(rule, cell, {pressure[x - 1] - pressure[x + 1], pressure[x - up] - pressure[x + up]},
                 {distance[x - 1] - distance[x + 1], distance[x - up] - distance[x + up]}, distance[x]);
    out[2 * x] = drive.x;
    out[2 * x + 1] = drive.y;
  }
}

void drive(const Grid& pressure, const Grid& distance, glm::vec2 cell, const DriveRule& rule,
           VectorField& result) {
  assert(pressure.size() == result.size() && distance.size() == result.size());
  each_row(pressure.size(), [&](int y) HWY_ATTR {
    drive_row(pressure.row(y), distance.row(y), result.row(y), pressure.stride(), cell, rule);
  });
  result.reflect_border();
}

const Stencils* stencil_table() {
  static constexpr Stencils kTable{sum,          sum_outside,    combine,     blur,  blur_mix,
                                   set_faces,    set_step,       first_sweep, sweep, residual,
                                   restrict_sum, restrict_faces, prolong_add, drive};
  return &kTable;
}

}  // namespace
}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(stencil_table);
const Stencils& stencils() { return *HWY_DYNAMIC_DISPATCH(stencil_table)(); }

}  // namespace sandreel
#endif
