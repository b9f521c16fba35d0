#pragma once

#include <array>
#include <limits>
#include <vector>

#include "field/target.hpp"
#include "population/population.hpp"

namespace sandreel {

/// The fewest particles or cells that it is worth a thread's while to look through.
constexpr int kMinScannedPiece = 4096;

/// A particle or a cell, by its index, and how much it needs attention.
struct Candidate {
  float urgency;
  int index;
};

/// Leaves the `count` most urgent, in no order.
void keep_most_urgent(int count, std::vector<Candidate>& candidates);

/// How densely the active particles stand, and where the target is short of them.
class Density {
 public:
  explicit Density(glm::vec2 box) : box_(box) {}

  /// Comes before `measure`.
  void set_scale(Size grid, const GrainScale& scale);
  [[nodiscard]] const GrainScale& scale() const { return scale_; }

  void measure(const Population& population, const Particles& particles);

  /// From the density as it is now.
  void measure_shortage(const Target& target);

  /// Counts in a particle of this `size`, or with a `sign` of -1 counts it out. `fold_border` must follow.
  void add(glm::vec2 position, float size, float sign = 1);
  void fold_border() { density_.fold_border(); }

  /// Takes such a particle off the shortage.
  void supply(glm::vec2 position, float size);

  /// How well a particle at this place can be spared: by the surplus there, and its distance from the shape.
  [[nodiscard]] float excess(const Target& target, glm::vec2 position) const;

  /// The `count` active particles that can best be spared.
  void pick_surplus(int count, const Target& target, const Population& population, const Particles& particles,
                    std::vector<Candidate>& picked) const;

  /// It is 1 where they stand as densely as they are meant to.
  [[nodiscard]] const Grid& grid() const { return density_; }

  /// The target's cover less the density, slightly blurred.
  [[nodiscard]] const Grid& shortage() const { return shortage_; }

 private:
  glm::vec2 box_;
  GrainScale scale_;
  std::vector<float> amounts_;
  Grid density_;
  Grid shortage_;
};

/// Only candidates that are clearly urgent are ranked, unless there are too few of them.
constexpr std::array<float, 2> kUrgencyThresholds{0.3F, std::numeric_limits<float>::lowest()};

}  // namespace sandreel
