#include "pour/room.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>

#include "pour/rules.hpp"
#include "support/numeric.hpp"

namespace sandreel {

int Room::column_at(float x) const { return std::clamp(static_cast<int>(x / cell_), 0, columns_ - 1); }

void Room::list(const Particles& grains, int index) {
  assert(index == count_of(next_) && grains.y[index] >= 0);
  const auto row = static_cast<std::size_t>(grains.y[index] / cell_);
  first_.resize(std::max(first_.size(), (row + 1) * columns_), kNone);
  int& first = first_[row * columns_ + column_at(grains.x[index])];
  next_.push_back(first);
  first = index;
}

void Room::survey(const Particles& grains, float width, float cell) {
  cell_ = cell;
  columns_ = std::max(static_cast<int>(width / cell), 1);
  first_.clear();
  next_.clear();
  for (int k = 0; k < grains.size(); ++k) list(grains, k);
}

bool Room::fits(const Particles& grains, glm::vec2 position, float radius) const {
  const int rows = count_of(first_) / columns_;
  const int column = column_at(position.x);
  const auto row = static_cast<int>(position.y / cell_);
  for (int y = std::max(row - 1, 0); y <= std::min(row + 1, rows - 1); ++y) {
    for (int x = std::max(column - 1, 0); x <= std::min(column + 1, columns_ - 1); ++x) {
      for (int other = first_[y * columns_ + x]; other != kNone; other = next_[other]) {
        const glm::vec2 offset = grains.position(other) - position;
        const float nearest = (1 - kLandingOverlap) * (radius + grains.radius[other]);
        if (glm::dot(offset, offset) < nearest * nearest) return false;
      }
    }
  }
  return true;
}

}  // namespace sandreel
