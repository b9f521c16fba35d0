#pragma once

#include <glm/vec2.hpp>

#include <optional>
#include <vector>

#include "field/grid.hpp"
#include "params/params.hpp"

namespace sandreel {

/// The columns and rows of cells that are about `cell_size` a side.
Size cells_in(float aspect, float cell_size);

/// The published way to lead boids into a picture, which is cut into coarse cells (docs/boids.md).
class CellGuide {
 public:
  /// The target's grid must have this many values along a cell's side.
  static constexpr int kDetail = 4;

  /// Lays out the cells, all dark and empty.
  void lay_out(glm::vec2 box, float cell_size);
  void count(glm::vec2 boid) { ++cell(place_of(boid)).boids; }

  /// Finds the lit cells, their targets and the flow towards them.
  void light(const Grid& cover, const Physics& physics);

  /// The direction for a boid at this position: a unit vector, or 0.
  [[nodiscard]] glm::vec2 direction(glm::vec2 at) const;

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] glm::vec2 centre(glm::ivec2 place) const { return (glm::vec2(place) + 0.5F) * side_; }
  [[nodiscard]] int boids_in(glm::ivec2 place) const { return cell(place).boids; }

 private:
  struct Cell {
    int boids = 0;
    std::optional<glm::vec2> target;  ///< Only a lit cell has one.
    glm::vec2 flow{};                 ///< Of a dark cell, towards the nearest lit one.
  };

  [[nodiscard]] bool inside(glm::ivec2 place) const;
  [[nodiscard]] glm::ivec2 place_of(glm::vec2 at) const;
  [[nodiscard]] const Cell& cell(glm::ivec2 place) const { return cells_[place.y * size_.width + place.x]; }
  Cell& cell(glm::ivec2 place) { return cells_[place.y * size_.width + place.x]; }

  [[nodiscard]] std::optional<glm::vec2> white_centre(const Grid& cover, glm::ivec2 place) const;
  void spread_flow();
  [[nodiscard]] std::optional<glm::vec2> room_near(glm::vec2 at) const;

  Size size_;
  glm::vec2 side_{};
  std::vector<Cell> cells_;
  int limit_ = 0;
  int rings_ = 0;
};

}  // namespace sandreel
