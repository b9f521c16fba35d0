#pragma once

#include "sim/cell_sort.hpp"
#include "sim/forces.hpp"
#include "sim/grains.hpp"

namespace sandreel {

/// The discrete element solver: discs with spring-dashpot contacts, in any consistent units.
class Dem {
 public:
  [[nodiscard]] const Grains& grains() const { return grains_; }

  /// For adding, removing and resizing grains. Their centres must lie in the box.
  Grains& edit() {
    edited_ = true;
    return grains_;
  }

  void step(const Forces& forces, float dt);

 private:
  void sort_if_due(glm::vec2 box);

  Grains grains_;
  Grains spare_;
  CellSort cells_;
  bool edited_ = true;
  float largest_radius_ = 0;
  float skin_ = 0;
  float last_move_ = 0;  ///< The furthest that a grain moved in the last step.
  float travelled_ = 0;  ///< No grain has moved further since the last sort.
};

}  // namespace sandreel
