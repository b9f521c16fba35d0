#pragma once

#include <glm/vec2.hpp>

#include <algorithm>
#include <vector>

#include "particles/particles.hpp"

namespace sandreel {

/// The top of a heap, and the room on it. Grains that bounce above it are not part of it.
class Surface {
 public:
  /// No grain's diameter may be over `cell`.
  void survey(const Particles& grains, float width, float cell);

  /// Counts in the last of `grains`, which has just landed.
  void add_last(const Particles& grains);

  /// The heights that its grains would reach if they lay packed, at a place and at most.
  [[nodiscard]] float height_at(float x) const { return heights_[column_of(x)]; }
  [[nodiscard]] float highest(float from, float to) const;

  /// Where grains land: no higher than that, or a loose crust would grow like a tree.
  [[nodiscard]] float top_at(float x) const { return std::min(height_at(x), tops_[column_of(x)]); }

  /// Whether a grain here would press only lightly on any other.
  [[nodiscard]] bool has_room(const Particles& grains, glm::vec2 position, float radius) const;

 private:
  static constexpr int kNone = -1;

  void list(const Particles& grains, int index);
  void raise(glm::vec2 position, float radius);
  [[nodiscard]] int column_of(float x) const;
  [[nodiscard]] int rows() const { return static_cast<int>(first_.size() / heights_.size()); }

  float cell_ = 1;
  std::vector<float> heights_{0};
  std::vector<float> tops_{0};
  std::vector<int> first_;  ///< Of the grains in each cell, by rows from the bottom.
  std::vector<int> next_;   ///< In the same cell, for each grain.
};

}  // namespace sandreel
