#pragma once

#include <vector>

#include "field/target.hpp"
#include "population/population.hpp"

namespace sandreel {

/// Measures the density of the particles, and decides where they are spawned and which are released.
class Balancer {
 public:
  explicit Balancer(glm::vec2 box) : box_(box) {}

  /// Brings the number of active particles to `wanted`. They are spawned where `target` is shortest of them,
  /// and released where it has the most to spare.
  void balance(int wanted, const Target& target, const GrainScale& scale, Population& population,
               Particles& particles);

  /// Of the active particles, as `balance` left them: 1 where they stand as densely as they are meant to.
  [[nodiscard]] const Grid& density() const { return density_; }

 private:
  struct Candidate {
    float urgency;
    int index;  ///< Of a particle, or of a cell.
  };

  void measure_density(Size grid, const Population& population, const Particles& particles);
  void measure_shortage(const Target& target);
  void add_density(glm::vec2 position, float amount);
  [[nodiscard]] float excess(const Target& target, glm::vec2 position) const;
  void keep_most_urgent(int count);
  void set_leaving(bool leaving, Population& population, const Particles& particles);
  void recall(int count, const Target& target, Population& population, const Particles& particles);
  void spawn(int count, Population& population, Particles& particles);
  void release(int count, const Target& target, Population& population, const Particles& particles);

  glm::vec2 box_;
  GrainScale scale_;
  std::vector<Candidate> candidates_;
  std::vector<float> amounts_;
  Grid density_;
  Grid shortage_;
  Grid spare_grid_;
};

}  // namespace sandreel
