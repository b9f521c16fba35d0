#pragma once

#include <cstdint>
#include <optional>

#include "field/stencils.hpp"
#include "field/vector_field.hpp"
#include "field/wind.hpp"
#include "params/params.hpp"
#include "sim/meddling.hpp"
#include "sim/passage.hpp"
#include "sim/population.hpp"

namespace sandreel {

/// What sand and boids share: the box, the population, the picture to aim at, and the wind.
class World {
 public:
  World(float aspect, std::uint64_t seed) : box_(aspect, 1), population_(box_, seed) {}

  /// Takes up parameters for the next `seconds`, and returns the grid that the targets must be on.
  Size prepare(const Params& params, float seconds);

  /// Sets the aim and the population for the `seconds` that end when so much of the passage has `elapsed`.
  void update(const Passage& passage, float elapsed, float seconds, Grains& grains);

  /// Works out the wind and the push back into the shape, as `update` left things.
  const VectorField& blow(const DriveRule& rule);

  [[nodiscard]] glm::vec2 box() const { return box_; }
  [[nodiscard]] const Params& params() const { return params_; }
  [[nodiscard]] const Target& aim() const { return aim_; }
  [[nodiscard]] const VectorField& drive() const { return drive_; }
  Meddling& meddling() { return meddling_; }
  [[nodiscard]] const Meddling& meddling() const { return meddling_; }

  /// Of the population and the wind, since `prepare`.
  [[nodiscard]] const StageTimes& times() const { return times_; }

  Population& population() { return population_; }
  [[nodiscard]] const Population& population() const { return population_; }

  [[nodiscard]] float mean_radius() const { return scale_.shrunk(area_).mean_radius; }

  /// The side of the square that each particle has to itself in the white of the picture.
  [[nodiscard]] float spacing() const { return std::sqrt(area_ * box_.x / particles_); }

 private:
  glm::vec2 box_;
  Params params_;
  float particles_ = 0;  ///< Follows the parameter, at a bounded rate; and so does the packing.
  float packing_ = 0;
  GrainScale scale_;  ///< At full size.
  float area_ = 1;    ///< The share of it that a conserved population has.

  Population population_;
  Meddling meddling_;
  StageTimes times_;
  std::optional<Wind> wind_;
  Target aim_;
  VectorField drive_;
};

/// The grid of the forces for a number of particles. A cell is a little smaller than a grain.
Size force_grid(float particles, float aspect);

}  // namespace sandreel
