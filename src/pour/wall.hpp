#pragma once

#include <vector>

#include "population/density.hpp"
#include "pour/air.hpp"

namespace sandreel {

/// The sand that draws the picture, as one update sees it.
struct HeldSand {
  const Target& target;
  const GrainScale& scale;
  Density& density;
  Population& population;
  Particles& particles;
};

/// How the picture holds its sand during one update.
struct Grip {
  float reach;      ///< Heights outside the shape.
  float crumbling;  ///< The mean chance that a grain of an underside falls.
  float drift;      ///< Of the beds that caught sand settles in.
};

Grip grip_of(const Physics& physics, double clock, float seconds);

/// The picture as a wall that sand clings to. It lets go of what it does not need, and catches falling grains
/// where it is short. No grain has a place assigned.
class Wall {
 public:
  explicit Wall(glm::vec2 box) : box_(box) {}

  /// Trades grains with the air, towards `wanted` held ones, and brings the density up to date.
  void exchange(int wanted, const Physics& physics, double clock, float seconds, const HeldSand& held,
                Air& air);

  /// The cover for the wind to aim at. A large shortfall is left out of it, as holes for the pour to fill.
  const Grid& cover_for_wind(const Target& target, const Density& density);

 private:
  void let_go(int index, Flight flight, const HeldSand& held, Air& air) const;
  void shed(double clock, float seconds, const HeldSand& held, Air& air) const;
  void catch_from(Air& air, int wanted, double clock, float seconds, const HeldSand& held);
  void glance(AirGrain& grain, const Target& target) const;
  [[nodiscard]] bool covers(glm::vec2 position) const;

  glm::vec2 box_;
  Physics physics_;
  std::vector<Candidate> candidates_;
  Grid holes_;
};

}  // namespace sandreel
