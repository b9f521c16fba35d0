#include "field/stencils.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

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

constexpr float kJacobiDamping = 0.85F;

/// By column, so that it is vectorised and still adds in a fixed order.
template <typename Term>
HWY_INLINE float sum_over(Size size, Term term) {
  std::vector<float> columns(size.width);
  for (int y = 0; y < size.height; ++y) {
    for (std::size_t x = 0; x < columns.size(); ++x) columns[x] += term(x, y);
  }
  double total = 0;
  for (const float column : columns) total += column;
  return static_cast<float>(total);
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
  const Index count = a.stride() * (a.height() + 2);
  for (Index k = 0; k < count; ++k) out[k] = a_weight * first[k] + b_weight * second[k];
}

HWY_INLINE float blur_along(In row, Index x) { return row[x - 1] + 2 * row[x] + row[x + 1]; }

void blur(const Grid& source, Grid& result) {
  assert(source.size() == result.size() && &source != &result);
  const Index up = source.stride();
  for (int y = 0; y < source.height(); ++y) {
    In in = source.row(y);
    Out out = result.row(y);
    for (Index x = 0; x < up - 2; ++x) {
      out[x] = (blur_along(in, x - up) + 2 * blur_along(in, x) + blur_along(in, x + up)) / 16;
    }
  }
}

void set_faces(const Grid& weight, float min, Conductances& result) {
  const Index up = weight.stride();
  for (int y = 0; y < weight.height(); ++y) {
    In in = weight.row(y);
    Out west = result.west.row(y);
    Out south = result.south.row(y);
    for (Index x = 0; x < up - 2; ++x) {
      west[x] = HWY_MIN(HWY_MAX((in[x] + in[x - 1]) / 2, min), 1.F);
      south[x] = HWY_MIN(HWY_MAX((in[x] + in[x - up]) / 2, min), 1.F);
    }
    west[0] = 0;
  }
  std::fill_n(result.south.row(0), weight.width(), 0.F);
}

void set_step(Conductances& faces) {
  const Index up = faces.step.stride();
  for (int y = 0; y < faces.step.height(); ++y) {
    In west = faces.west.row(y);
    In south = faces.south.row(y);
    Out step = faces.step.row(y);
    for (Index x = 0; x < up - 2; ++x) {
      step[x] = kJacobiDamping / (west[x] + west[x + 1] + south[x] + south[x + up]);
    }
  }
}

HWY_INLINE float inflow(In west, In south, In pressure, Index x, Index up) {
  const float here = pressure[x];
  return west[x] * (pressure[x - 1] - here) + west[x + 1] * (pressure[x + 1] - here) +
         south[x] * (pressure[x - up] - here) + south[x + up] * (pressure[x + up] - here);
}

// Rows are run together, borders and all: the border has no faces, source or step, so it comes out as 0.
Index span_of(const Grid& grid) { return grid.stride() * grid.height() - 2; }

void first_sweep(const Conductances& faces, const Grid& source, Grid& result) {
  In step = faces.step.row(0);
  In given = source.row(0);
  Out out = result.row(0);
  for (Index k = 0, end = span_of(source); k < end; ++k) out[k] = step[k] * given[k];
}

HWY_NOINLINE void sweep_span(In west, In south, In step, In given, In old, Out out, Index up, Index end) {
  for (Index k = 0; k < end; ++k) out[k] = old[k] + step[k] * (given[k] + inflow(west, south, old, k, up));
}

void sweep(const Conductances& faces, const Grid& source, const Grid& pressure, Grid& result) {
  assert(&pressure != &result);
  sweep_span(faces.west.row(0), faces.south.row(0), faces.step.row(0), source.row(0), pressure.row(0),
             result.row(0), source.stride(), span_of(source));
}

HWY_NOINLINE void residual_span(In west, In south, In given, In old, Out out, Index up, Index end) {
  for (Index k = 0; k < end; ++k) out[k] = given[k] + inflow(west, south, old, k, up);
}

void residual(const Conductances& faces, const Grid& source, const Grid& pressure, Grid& result) {
  residual_span(faces.west.row(0), faces.south.row(0), source.row(0), pressure.row(0), result.row(0),
                source.stride(), span_of(source));
}

void restrict_sum(const Grid& fine, Grid& coarse) {
  for (int y = 0; y < coarse.height(); ++y) {
    In low = fine.row(2 * y);
    In high = fine.row(2 * y + 1);
    Out out = coarse.row(y);
    for (Index x = 0, end = coarse.width(); x < end; ++x) {
      out[x] = low[2 * x] + low[2 * x + 1] + high[2 * x] + high[2 * x + 1];
    }
  }
}

void restrict_faces(const Conductances& fine, Conductances& coarse) {
  for (int y = 0; y < coarse.west.height(); ++y) {
    In west_low = fine.west.row(2 * y);
    In west_high = fine.west.row(2 * y + 1);
    In south_low = fine.south.row(2 * y);
    Out west = coarse.west.row(y);
    Out south = coarse.south.row(y);
    const Index end = coarse.west.width();
    for (Index x = 0; x < end; ++x) west[x] = (west_low[2 * x] + west_high[2 * x]) / 2;
    for (Index x = 0; x < end; ++x) south[x] = (south_low[2 * x] + south_low[2 * x + 1]) / 2;
  }
}

void prolong_add(const Grid& coarse, Grid& fine) {
  for (int y = 0; y < fine.height(); ++y) {
    In near = coarse.row(y / 2);
    In far = coarse.row(y / 2 + (y % 2 == 0 ? -1 : 1));
    Out out = fine.row(y);
    for (Index x = 0, end = coarse.width(); x < end; ++x) {
      const float middle = 9 * near[x] + 3 * far[x];
      out[2 * x] += (middle + 3 * near[x - 1] + far[x - 1]) / 16;
      out[2 * x + 1] += (middle + 3 * near[x + 1] + far[x + 1]) / 16;
    }
  }
}

HWY_NOINLINE void drive_row(In pressure, In distance, Out out, Index up, glm::vec2 cell, DriveRule rule) {
  const float across = 0.5F / cell.x;
  const float upward = 0.5F / cell.y;
  for (Index x = 0; x < up - 2; ++x) {
    const float wind_x = (pressure[x - 1] - pressure[x + 1]) * (rule.wind_gain * cell.x / 2);
    const float wind_y = (pressure[x - up] - pressure[x + up]) * (rule.wind_gain * cell.y / 2);
    const float speed = std::sqrt(wind_x * wind_x + wind_y * wind_y);
    const float drag = rule.damping * rule.wind_speed / HWY_MAX(speed, rule.wind_speed);
    const float push = rule.boundary * HWY_MIN(HWY_MAX(distance[x], 0.F), rule.boundary_reach);
    out[2 * x] = drag * wind_x + push * across * (distance[x - 1] - distance[x + 1]);
    out[2 * x + 1] = drag * wind_y + push * upward * (distance[x - up] - distance[x + up]);
  }
}

void drive(const Grid& pressure, const Grid& distance, glm::vec2 cell, const DriveRule& rule,
           VectorField& result) {
  assert(pressure.size() == result.size() && distance.size() == result.size());
  for (int y = 0; y < pressure.height(); ++y) {
    drive_row(pressure.row(y), distance.row(y), result.row(y), pressure.stride(), cell, rule);
  }
  result.reflect_border();
}

}  // namespace

const Stencils* stencil_table() {
  static constexpr Stencils kTable{
      sum,   sum_outside, combine,      blur,           set_faces,   set_step, first_sweep,
      sweep, residual,    restrict_sum, restrict_faces, prolong_add, drive};
  return &kTable;
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(stencil_table);
const Stencils& stencils() { return *HWY_DYNAMIC_DISPATCH(stencil_table)(); }

}  // namespace sandreel
#endif
