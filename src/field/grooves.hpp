#pragma once

#include <glm/vec2.hpp>

#include "field/pyramid.hpp"
#include "support/glsl.hpp"

namespace sandreel {

/// Grooves and ridges in a bed of sand: those that its own motion leaves, and those of a finger. They scale
/// the target's density, so the wind digs them with real grains, and fills them again as they fade.
class Grooves {
 public:
  Grooves(Size grid, glm::vec2 box);

  [[nodiscard]] Size size() const { return finger_.size(); }

  /// The sand has moved for `seconds` at `scale` times this field.
  void note_motion(const VectorField& field, float scale, float seconds);

  /// Lets them fade, and combs streaks of a `depth` along the motion since the last call.
  void age(float seconds, float depth, float finger_seconds);

  void draw(glm::vec2 centre, float radius);
  void apply(Grid& cover) const;

  /// The part of a finger's grooves that is left after `seconds`.
  static float finger_kept(float seconds, float finger_seconds);

  /// The cells that a finger changes.
  static CellWindow cells_under(glm::vec2 centre, float radius, glm::vec2 box, Size grid);

 private:
  [[nodiscard]] float noise_at(vec2 cell) const {
    return noise_.row(static_cast<int>(cell.y))[static_cast<int>(cell.x)];
  }
#include "shaders/rules/grooves.glsl"

  void comb(float seconds);

  glm::vec2 box_;
  Grid finger_;   ///< Below 0 in a groove, and above on a ridge.
  Grid streaks_;  ///< Likewise.

  // On a grid half as fine.
  Grid combed_;
  Grid noise_;
  Grid moved_x_;
  Grid moved_y_;
  Pyramid pyramid_;
};

}  // namespace sandreel
