#pragma once

#include <span>

#include "field/stencils.hpp"
#include "gpu/pool.hpp"
#include "opengl/pyramid.hpp"
#include "population/tools.hpp"
#include "solver/solver.hpp"

namespace sandreel::gpu {

/// With the border.
inline std::span<const float> all_values(const VectorField& field) {
  return {field.row(-1) - 2, field.row(field.size().height + 1) - 2};
}

/// The grids that move the particles, on the GPU: the target with its grooves, the density, and the wind.
class ForceFields {
 public:
  ForceFields(Compute& compute, const Pool& pool, glm::vec2 box)
      : compute_(compute), pool_(pool), box_(box) {}

  void resize(Size grid);
  [[nodiscard]] int cells() const { return cells_of(grid_); }

  /// Takes the step's two targets, which may be on a coarser grid. Unless sand is poured, the second is left
  /// in the buffer `coming_target`.
  void begin_step(const SolverStep& step, const Physics& physics);

  /// Makes the target so far from the first to the second.
  void blend(const SolverStep& step, float fraction);
  void stamp(std::span<const Stamp> stamps);
  void apply_grooves(std::span<const Stamp> finger);

  /// After a step's last update: leaves this target, with the stamps on it, in `coming_target`.
  void set_coming(const Target& target, std::span<const Stamp> stamps);

  /// For the kernels that include flow.glsl.
  void set_flow(const VectorField& field);

  /// Of the frames that were blended. That of the edited target could not be read without a stall.
  [[nodiscard]] float white_fraction() const { return white_fraction_; }

  void measure_density();
  void measure_shortage();

  /// Sums the grids, and the shortage under each of so many spouts.
  void sum(int spouts);

  /// After `sum`.
  void solve_wind(const Physics& physics, const DriveRule& rule);
  void add_drive(const VectorField& field);

  [[nodiscard]] Fields read() const;

 private:
  void upload(const char* name, const Grid& grid);
  void age_grooves(const Physics& physics, float seconds);
  void run_in(std::string_view kernel, const CellWindow& window, const Stamp& disc);
  void run_on(std::string_view kernel, int depth, int cells_depth);
  void cycle(int top);

  Compute& compute_;
  const Pool& pool_;
  glm::vec2 box_;
  Size grid_;
  GridLevels levels_{{}, 1};
  float white_fraction_ = 0;
  bool grooved_ = false;
};

}  // namespace sandreel::gpu
