#include "field/grid.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cassert>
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
};

}  // namespace

void Grid::fill(float value) { std::ranges::fill(values_, value); }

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

Grid resample(const Grid& source, Size size) {
  assert(source.size().area() > 0 && size.area() > 0);
  const Footprints across(source.width(), size.width);
  const Footprints up(source.height(), size.height);
  Grid result(size);
  std::vector<float> line(source.width());
  for (int y = 0; y < size.height; ++y) {
    std::ranges::fill(line, 0.F);
    for (int tap = 0; tap < up.taps; ++tap) {
      const float fraction = up.weights[y * up.taps + tap];
      const float* old = source.row(up.first[y] + tap);
      for (std::size_t x = 0; x < line.size(); ++x) line[x] += fraction * old[x];
    }
    float* out = result.row(y);
    const float* fraction = across.weights.data();
    for (int x = 0; x < size.width; ++x) {
      const float* old = &line[across.first[x]];
      float mean = 0;
      for (int tap = 0; tap < across.taps; ++tap) mean += *fraction++ * old[tap];
      out[x] = mean;
    }
  }
  result.mirror_border();
  return result;
}

void splat(std::span<const float> x, std::span<const float> y, std::span<const float> amount, glm::vec2 box,
           Grid& density) {
  assert(x.size() == amount.size() && y.size() == amount.size());
  const glm::vec2 scale = glm::vec2(density.width(), density.height()) / box;
  float* corner = density.row(-1) - 1;
  const std::ptrdiff_t up = density.stride();
  for (std::size_t k = 0; k < amount.size(); ++k) {
    const glm::vec2 at = glm::vec2(x[k], y[k]) * scale + 0.5F;
    const glm::ivec2 cell(at);
    assert(cell.x >= 0 && cell.x <= density.width() && cell.y >= 0 && cell.y <= density.height());
    const glm::vec2 fraction = at - glm::vec2(cell);
    float* low = corner + cell.y * up + cell.x;
    const float above = amount[k] * fraction.y;
    const float below = amount[k] - above;
    low[0] += below - below * fraction.x;
    low[1] += below * fraction.x;
    low[up] += above - above * fraction.x;
    low[up + 1] += above * fraction.x;
  }
}

}  // namespace sandreel
