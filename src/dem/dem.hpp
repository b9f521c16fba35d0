#pragma once

#include <vector>

#include "dem/ball.hpp"
#include "dem/forces.hpp"
#include "dem/kernels.hpp"
#include "particles/cell_sort.hpp"
#include "particles/neighbours.hpp"
#include "particles/particles.hpp"

namespace sandreel {

/// The discrete element method: spinning discs with soft contacts, in any consistent units.
class Dem {
 public:
  [[nodiscard]] const Particles& grains() const { return grains_; }

  /// For adding, removing and resizing grains. Their centres must lie in the box.
  Particles& edit() {
    if (!edited_) end_lists();
    return grains_;
  }

  /// `drive` is the acceleration by the wind and the boundary, over the whole box.
  void step(const Forces& forces, float dt, const VectorField* drive = nullptr);

  /// Before a step: that of a ball among the grains, whose box stands at `origin`.
  void step_ball(const Forces& forces, float dt, glm::vec2 origin, Ball& ball);

 private:
  void end_lists();

  /// Returns whether it sorted, after which the neighbours must be found again.
  bool sort_if_due(const Forces& forces, float dt);

  /// Returns false if some may have been missed.
  bool list_neighbours(int patch);
  bool find_pairs();

  void step_pairs(const Forces& forces, float dt, const VectorField* drive);

  Particles grains_;
  Particles spare_;
  CellSort cells_;
  Cutoff cutoff_;
  std::vector<NeighbourList> neighbours_;  ///< Of each patch.
  std::vector<PairList> pairs_;            ///< Likewise.
  std::vector<PatchMotion> motions_;       ///< Likewise.
  AlternateLoads pair_loads_;
  bool edited_ = true;
  int careful_steps_ = 0;  ///< Still to be taken with no skin.
  float largest_radius_ = 0;
  float last_move_ = 0;  ///< The furthest that a grain moved in the last step.
  float travelled_ = 0;  ///< No grain has moved further since the last sort.
  float sheared_ = 0;    ///< How far the mean grain has moved past its neighbour since then.
};

}  // namespace sandreel
