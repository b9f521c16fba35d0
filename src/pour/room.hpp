#pragma once

#include <glm/vec2.hpp>

#include <vector>

#include "particles/particles.hpp"

namespace sandreel {

/// Finds where a grain can land among those of a heap.
class Room {
 public:
  /// No grain's diameter may be over `cell`.
  void survey(const Particles& grains, float width, float cell);

  /// Counts in the last of `grains`, which has just landed.
  void add_last(const Particles& grains);

  /// Whether a grain here would press only lightly on any other.
  [[nodiscard]] bool fits(const Particles& grains, glm::vec2 position, float radius) const;

 private:
  static constexpr int kNone = -1;

  void list(const Particles& grains, int index);
  [[nodiscard]] int column_at(float x) const;
  [[nodiscard]] int row_at(float y) const { return static_cast<int>(y * per_cell_); }

  float per_cell_ = 1;
  int columns_ = 1;
  std::vector<int> first_;  ///< Of the grains in each cell, by rows from the bottom.
  std::vector<int> next_;   ///< In the same cell, for each grain.
};

}  // namespace sandreel
