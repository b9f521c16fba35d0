#pragma once

#include "boids/steering.hpp"
#include "dem/ball.hpp"
#include "dem/forces.hpp"
#include "gpu/sorter.hpp"

namespace sandreel::gpu {

/// Some substeps of the grains in one layer.
struct Substeps {
  int states = kHeldStates;
  glm::vec2 origin{};  ///< Of the box.
  float largest_radius = 0;
  float dt = 0;
  int count = 1;
  bool driven = false;  ///< By the buffer `drive`.

  /// A contact is found if its grains were within this many diameters more at the last sort.
  float skin = 0;
  int per_sort = 1;

  Ball* ball = nullptr;  ///< It moves with them. To learn where it has got to stalls.
};

/// Moves the pool's particles: as grains that touch, or as boids.
class Motion {
 public:
  Motion(Compute& compute, const Pool& pool, Sorter& sorter)
      : compute_(compute), pool_(pool), sorter_(sorter) {}

  /// `interrupted` is asked before each sort but the first.
  void collide(const Forces& forces, const Substeps& substeps, const Interrupted& interrupted);

  /// The buffer `drive` guides them. They stand about `spacing` apart.
  void fly(const FlockRules& rules, float spacing, float dt);

 private:
  Compute& compute_;
  const Pool& pool_;
  Sorter& sorter_;
};

/// The bytes of a slot's friction springs.
constexpr std::size_t kSpringBytes = kMaxContacts * sizeof(glm::uvec2);

}  // namespace sandreel::gpu
