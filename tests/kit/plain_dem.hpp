#pragma once

#include <glm/vec2.hpp>

#include <map>
#include <utility>

#include "dem/forces.hpp"
#include "particles/particles.hpp"

namespace sandreel::test {

/// The equations of docs/physics.md, stated plainly: all pairs, one at a time, in double precision.
class PlainDem {
 public:
  struct Motion {
    glm::dvec2 velocity;
    double spin;
    int contacts;  ///< Sides included.
  };

  /// How a grain moves after a step in which `drive` acts on it. It is to be asked once for each grain
  /// and step, since it keeps the friction springs, by tag.
  Motion step(const Particles& grains, int grain, const Forces& forces, glm::dvec2 drive, double dt);

 private:
  struct Springs {
    double shear = 0;
    double roll = 0;
  };

  struct Body {
    glm::dvec2 at;
    glm::dvec2 velocity;
    double radius;  ///< 0 for the nearest point of a side.
    double spin;
    int tag;
  };

  struct Sum {
    glm::dvec2 force{0};
    double rim = 0;
    int contacts = 0;
  };

  void add(const ContactLaw& law, const Body& self, const Body& other, glm::dvec2 normal, double dt,
           Sum& sum);

  std::map<std::pair<int, int>, Springs> springs_;
};

}  // namespace sandreel::test
