#include "pour/room.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>
#include <utility>

#include "pour/rules.hpp"
#include "support/numeric.hpp"

namespace sandreel {

int Room::column_at(float x) const { return std::clamp(static_cast<int>(x * per_cell_), 0, columns_ - 1); }

void Room::list(const Particles& grains, int index) {
  assert(grains.y[index] >= 0);
  const std::size_t row = row_at(grains.y[index]);
  if (first_.size() < (row + 1) * columns_) first_.resize((row + 1) * columns_, kNone);
  next_[index] = std::exchange(first_[row * columns_ + column_at(grains.x[index])], index);
}

void Room::add_last(const Particles& grains) {
  assert(count_of(next_) == grains.size() - 1);
  next_.emplace_back();
  list(grains, grains.size() - 1);
}

void Room::survey(const Particles& grains, float width, float cell) {
  per_cell_ = 1 / cell;
  columns_ = std::max(static_cast<int>(width / cell), 1);
  first_.clear();
  next_.resize(grains.size());
  for (int k = 0; k < grains.size(); ++k) list(grains, k);
}

bool Room::fits(const Particles& grains, glm::vec2 position, float radius) const {
  const int rows = count_of(first_) / columns_;
  const int column = column_at(position.x);
  const int row = row_at(position.y);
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
