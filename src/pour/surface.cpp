#include "pour/surface.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>
#include <numbers>

#include "pour/rules.hpp"
#include "support/numeric.hpp"

namespace sandreel {

int Surface::column_of(float x) const {
  return std::clamp(static_cast<int>(x / cell_), 0, count_of(heights_) - 1);
}

void Surface::list(const Particles& grains, int index) {
  assert(index == count_of(next_) && grains.y[index] >= 0);
  const auto row = static_cast<std::size_t>(grains.y[index] / cell_);
  first_.resize(std::max(first_.size(), (row + 1) * heights_.size()), kNone);
  int& first = first_[row * heights_.size() + column_of(grains.x[index])];
  next_.push_back(first);
  first = index;
}

void Surface::survey(const Particles& grains, float width, float cell) {
  cell_ = cell;
  heights_.assign(std::max(static_cast<int>(width / cell), 1), 0);
  tops_ = heights_;
  first_.clear();
  next_.clear();
  for (int k = 0; k < grains.size(); ++k) list(grains, k);
  const int columns = count_of(heights_);
  for (int column = 0; column < columns; ++column) {
    for (int row = 0, gap = 0; row < rows() && gap <= kBridgedCells; ++row) {
      int grain = first_[row * columns + column];
      gap = grain == kNone ? gap + 1 : 0;
      for (; grain != kNone; grain = next_[grain]) raise(grains.position(grain), grains.radius[grain]);
    }
  }
}

void Surface::raise(glm::vec2 position, float radius) {
  const float rise = std::numbers::pi_v<float> * radius * radius / (kSettledPacking * cell_);
  for (const float side : {-1.F, -0.33F, 0.33F, 1.F}) {
    const int column = column_of(position.x + side * cell_);
    heights_[column] += rise / 4;
    tops_[column] = std::max(tops_[column], position.y + radius);
  }
}

void Surface::add_last(const Particles& grains) {
  const int last = grains.size() - 1;
  list(grains, last);
  raise(grains.position(last), grains.radius[last]);
}

float Surface::highest(float from, float to) const {
  assert(from <= to);
  return *std::max_element(heights_.begin() + column_of(from), heights_.begin() + column_of(to) + 1);
}

bool Surface::has_room(const Particles& grains, glm::vec2 position, float radius) const {
  const int columns = count_of(heights_);
  const int column = column_of(position.x);
  const auto row = static_cast<int>(position.y / cell_);
  for (int y = std::max(row - 1, 0); y <= std::min(row + 1, rows() - 1); ++y) {
    for (int x = std::max(column - 1, 0); x <= std::min(column + 1, columns - 1); ++x) {
      for (int other = first_[y * columns + x]; other != kNone; other = next_[other]) {
        const glm::vec2 offset = grains.position(other) - position;
        const float nearest = (1 - kLandingOverlap) * (radius + grains.radius[other]);
        if (glm::dot(offset, offset) < nearest * nearest) return false;
      }
    }
  }
  return true;
}

}  // namespace sandreel
