#pragma once

#include <cmath>
#include <string>

#include "params/params.hpp"
#include "population/population.hpp"

namespace sandreel {

/// How many particles there are to be, how large, and on what grid. It follows the parameters at a bounded
/// rate, since grains that grew suddenly would fly apart.
class Sizing {
 public:
  explicit Sizing(float aspect = 1) : aspect_(aspect) {}

  void prepare(const Physics& physics, float seconds);

  /// The grains of a conserved population follow the picture's white fraction.
  void update(const Physics& physics, float white_fraction, float seconds);

  [[nodiscard]] glm::vec2 box() const { return {aspect_, 1}; }
  [[nodiscard]] Size grid() const { return grid_; }

  /// In a white picture.
  [[nodiscard]] float count() const { return count_; }
  /// The same for a pour, in which a fixed number has to be found in the white alone.
  [[nodiscard]] float poured_count() const { return count_ / filled_; }
  [[nodiscard]] int active_count(const Physics& physics, float white_fraction) const;

  [[nodiscard]] const GrainScale& full_scale() const { return scale_; }
  [[nodiscard]] GrainScale scale() const;

  /// The side of the square that each particle has to itself in the white of the picture.
  [[nodiscard]] float spacing() const { return std::sqrt(area_ * aspect_ / count_); }

 private:
  float aspect_;
  float count_ = 0;
  float packing_ = 0;
  float area_ = 1;    ///< The fraction of their full area that the grains have.
  float filled_ = 1;  ///< While a fixed number is poured in: the fraction of the picture that it fills.
  GrainScale scale_;
  Size grid_;
};

/// The largest `particles` that the CPU solver is given, by this machine's memory.
int most_particles_in_memory();

/// What to say of a larger one.
std::string too_many_for_memory(int particles);

/// The grid of the forces for a number of particles. A cell is a little smaller than a grain, unless that is
/// very fine.
Size force_grid(float particles, float aspect);

/// With even sides, and about so many cells.
Size grid_of(float cells, float aspect);

}  // namespace sandreel
