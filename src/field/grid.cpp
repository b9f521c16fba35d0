#include "field/grid.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cassert>
#include <type_traits>
#include <utility>

#include "support/numeric.hpp"

namespace sandreel {
namespace {

/// For each new cell along one axis: the first old cell under it, and `taps` weights from there on.
struct Footprints {
  int taps;
  std::vector<int> first;
  std::vector<float> weights;

  Footprints(int from, int to) : taps(std::min(from, from % to == 0 ? from / to : from / to + 2)) {
    const double scale = static_cast<double>(from) / to;
    for (int cell = 0; cell < to; ++cell) {
      first.push_back(std::min(cell * from / to, from - taps));
      for (int old = first.back(); old < first.back() + taps; ++old) {
        const double shared = std::min(old + 1.0, (cell + 1) * scale) - std::max<double>(old, cell * scale);
        weights.push_back(to_float(std::max(shared, 0.0) / scale));
      }
    }
  }

  void apply(const std::vector<float>& line, float* out) const {
    if (line.size() == 2 * first.size()) {  // the usual case, in a form that is vectorised
      for (std::size_t x = 0; x < first.size(); ++x) out[x] = (line[2 * x] + line[2 * x + 1]) / 2;
      return;
    }
    const auto weigh = [&](auto count) {
      const float* fraction = weights.data();
      for (const int start : first) {
        float mean = 0;
        for (int tap = 0; tap < count; ++tap) mean += *fraction++ * line[start + tap];
        *out++ = mean;
      }
    };
    taps == 3 ? weigh(std::integral_constant<int, 3>()) : weigh(taps);  // the next most usual, unrolled
  }
};

}  // namespace

void Grid::fill(float value) {
  each_band({width(), count_of(values_) / (width() + 2)}, [=, this](int bottom, int top) {
    std::fill(values_.begin() + bottom * stride(), values_.begin() + top * stride(), value);
  });
}

void Grid::mirror_border() {
  for (int y = 0; y < height(); ++y) {
    row(y)[-1] = row(y)[0];
    row(y)[width()] = row(y)[width() - 1];
  }
  std::copy_n(row(0) - 1, stride(), row(-1) - 1);
  std::copy_n(row(height() - 1) - 1, stride(), row(height()) - 1);
}

void Grid::fold_border() {
  for (int x = -1; x <= width(); ++x) {
    row(0)[x] += std::exchange(row(-1)[x], 0.F);
    row(height() - 1)[x] += std::exchange(row(height())[x], 0.F);
  }
  for (int y = 0; y < height(); ++y) {
    row(y)[0] += std::exchange(row(y)[-1], 0.F);
    row(y)[width() - 1] += std::exchange(row(y)[width()], 0.F);
  }
}

CellWindow cells_near(glm::vec2 centre, float reach, glm::vec2 box, Size grid) {
  const glm::ivec2 cells(grid.width, grid.height);
  const glm::vec2 side = box / glm::vec2(cells);
  const glm::ivec2 first = glm::max(glm::ivec2((centre - reach) / side), 0);
  const glm::ivec2 size = glm::max(glm::min(glm::ivec2((centre + reach) / side), cells - 1) - first + 1, 0);
  return {first, {size.x, size.y}};
}

Grid resample(const Grid& source, Size size, float scale) {
  assert(source.size().area() > 0 && size.area() > 0);
  const Footprints across(source.width(), size.width);
  const Footprints up(source.height(), size.height);
  Grid result;
  result.resize(size);
  each_band(size, [&](int bottom, int top) {
    std::vector<float> line(source.width());
    with_wide_vectors([&] {
      for (int y = bottom; y < top; ++y) {
        std::ranges::fill(line, 0.F);
        for (int tap = 0; tap < up.taps; ++tap) {
          const float fraction = scale * up.weights[y * up.taps + tap];
          const float* old = source.row(up.first[y] + tap);
          for (std::size_t x = 0; x < line.size(); ++x) line[x] += fraction * old[x];
        }
        across.apply(line, result.row(y));
      }
    });
  });
  result.mirror_border();
  return result;
}

void add_enlarged(const VectorField& coarse, VectorField& fine) {
  const Size size = fine.size();
  const glm::vec2 scale =
      glm::vec2(coarse.size().width, coarse.size().height) / glm::vec2(size.width, size.height);
  VectorField widened({size.width, coarse.size().height});
  each_cell({size.width + 2, coarse.size().height}, [&](int x, int y) {
    widened.set(x - 1, y, coarse.interpolate({(to_float(x) - 0.5F) * scale.x, to_float(y) + 0.5F}));
  });
  for (int y = -1; y <= size.height; ++y) {
    const float at =
        std::clamp((to_float(y) + 0.5F) * scale.y - 0.5F, 0.F, to_float(coarse.size().height - 1));
    const auto low = static_cast<int>(at);
    const float* below = widened.row(low);
    const float* above = widened.row(low + 1);
    float* sums = fine.row(y);
    for (std::ptrdiff_t k = -2; k < fine.stride() - 2; ++k)
      sums[k] += mix(below[k], above[k], at - to_float(low));
  }
}

}  // namespace sandreel
