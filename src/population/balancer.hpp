#pragma once

#include <vector>

#include "population/density.hpp"

namespace sandreel {

/// Keeps up the population where sand is not poured: particles are spawned in place, and released ones fade.
class Balancer {
 public:
  /// Brings the number of active particles to `wanted`, and `density` up to date. They are spawned where
  /// `target` is shortest of them, and released where it has the most to spare.
  void balance(int wanted, const Target& target, const GrainScale& scale, Density& density,
               Population& population, Particles& particles);

 private:
  void set_leaving(bool leaving, Density& density, Population& population, const Particles& particles);
  void recall(int count, const Target& target, Density& density, Population& population,
              const Particles& particles);
  void spawn(int count, const GrainScale& scale, Density& density, Population& population,
             Particles& particles);

  std::vector<Candidate> candidates_;
};

}  // namespace sandreel
