#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "boids/steering.hpp"
#include "dem/ball.hpp"
#include "dem/forces.hpp"
#include "field/stencils.hpp"
#include "population/tools.hpp"
#include "pour/pour.hpp"
#include "solver/solver.hpp"

namespace sandreel {

/// Keeps the particles and the grids, and has the loops over them. solver.cpp calls these operations in the
/// order of a step, and shaders/rules says what each does to one particle or cell.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Does `work` on the thread where the operations from `prepare` to `end_step` may be called.
  virtual void run(const std::function<void()>& work) { work(); }

  /// For two parts of a step that share nothing which either changes.
  virtual void run_both(const std::function<void()>& here, const std::function<void()>& elsewhere) {
    elsewhere();
    here();
  }

  /// True if it holds so much spare memory that it should be made again.
  [[nodiscard]] virtual bool oversized() const { return false; }

  /// Takes all the memory that a step needs, or throws before it takes any. Returns the targets' grid.
  virtual Size prepare(const Physics& physics, const Sizing& sizing) = 0;

  /// For when sand becomes boids, or boids sand.
  virtual void forget_spins_and_headings() = 0;

  /// The operations on loose sand. They last from the first call until `end_pour`.
  virtual PourBackend& pour() = 0;
  virtual void end_pour() = 0;

  /// Removes the particles that have faded, notes where the others start, and ages the grooves.
  virtual void begin_step(const SolverStep& step) = 0;

  /// An update lasts `seconds`, and its target lies the `fraction` of the way between the step's two.
  virtual void begin_update(const SolverStep& step, float fraction, float seconds,
                            const GrainScale& scale) = 0;
  virtual void kick(const Blow& blow) = 0;
  virtual void stamp(std::span<const Stamp> stamps) = 0;

  /// Draws with a finger, and then lays all grooves on the target.
  virtual void apply_grooves(std::span<const Stamp> finger) = 0;

  /// Spawns and releases particles, by the frame that is coming, until so many are active.
  virtual void balance(int wanted, const SolverStep& step) = 0;
  virtual void age(const Ageing& ageing) = 0;

  /// Finds the drive, which is the wind and the push back into the shape.
  virtual void solve_wind(const DriveRule& rule) = 0;

  /// Adds a coarse field to the drive.
  virtual void add_drive(const VectorField& field) = 0;

  /// The `ball` moves with the grains, unless it is null.
  virtual void collide(const Forces& forces, float dt, int substeps, Ball* ball,
                       const Interrupted& interrupted) = 0;
  virtual void steer(const FlockRules& rules, float spacing, float dt) = 0;
  virtual void follow_trails(float catching_up) = 0;

  /// Adds what only it knows.
  virtual void end_step(StepStats& stats) = 0;

  /// As the last step left it; or empty, if it is not in host memory.
  [[nodiscard]] virtual const Grid& density() const = 0;
  [[nodiscard]] virtual std::uint64_t next_id() const = 0;

  // As in Solver.
  virtual std::shared_ptr<const ParticleHandle> particles(Colouring colouring,
                                                          const ColourPicture* picture) = 0;
  virtual bool at_rest(float radii) = 0;
  [[nodiscard]] virtual Fields read_fields() const = 0;
};

/// Makes a back end that holds these particles, and gives out ids from `next_id` on.
using MakeBackend = std::function<std::unique_ptr<Backend>(const SolverState& state, std::uint64_t next_id)>;

std::unique_ptr<Solver> make_solver(MakeBackend make_backend);

}  // namespace sandreel
