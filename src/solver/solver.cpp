// The order of a step, for the CPU and the GPU.
#include "solver/solver.hpp"

#include <algorithm>
#include <cassert>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "dem/stepping.hpp"
#include "population/trails.hpp"
#include "solver/backend.hpp"
#include "solver/ball_drop.hpp"
#include "solver/flock.hpp"
#include "support/numeric.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

/// The drive of air that moves with the picture, and bears the part of the sand's weight that is held.
VectorField carrying_drive(VectorField moved, const Physics& physics, float seconds) {
  each_cell(moved.size(), [&](int x, int y) {
    moved.set(x, y,
              moved.at(x, y) * (physics.damping / seconds) + glm::vec2(0, physics.hold * physics.gravity));
  });
  return moved;
}

class SteppingSolver final : public Solver {
 public:
  explicit SteppingSolver(MakeBackend make_backend) : make_backend_(std::move(make_backend)) {}

  void restore(const SolverState& state) override {
    pour_.reset();
    tools_ = {};
    ball_.reset();
    motion_ = {};
    sizing_ = state.sizing;
    const std::uint64_t next_id = backend_ ? std::exchange(backend_, nullptr)->next_id() : 1;
    backend_ = make_backend_(state, std::max(next_id, state.next_id));
    if (!state.loose().empty()) pour_.emplace(backend_->pour(), sizing_.box());
  }

  [[nodiscard]] SolverState read_state() const override {
    if (!backend_) return {sizing_, 1, {}};
    return {sizing_, backend_->next_id(), particles(Colouring::kPalette, nullptr)->read().particles};
  }

  Size prepare(const Physics& physics, float seconds) override {
    if (backend_->oversized()) restore(read_state());
    Sizing sizing = sizing_;  // which stays as it was if the back end throws
    sizing.prepare(physics, seconds);
    const Physics held = held_physics(physics);
    Size grid;
    backend_->run([&] {
      if (held.simulation != physics_.simulation) backend_->forget_spins_and_headings();
      grid = backend_->prepare(held, sizing);
    });
    asked_ = physics;
    physics_ = held;
    sizing_ = sizing;
    return grid;
  }

  StepStats step(const SolverStep& step) override {
    assert(step.seconds > 0 && step.effort > 0 && step.effort <= 1);
    stats_ = {};
    backend_->run([&] {
      const double began = wall_time();
      begin_step(step);
      physics_.simulation == SimulationKind::kBoids ? step_flock(step) : step_sand(step);
      stats_.mean_radius = sizing_.scale().mean_radius;
      stats_.tools_active = tools_.active() || ball_;
      if (ball_) stats_.ball = ball_->seen();
      stats_.times.solver = to_float(wall_time() - began) - stats_.times.wind - stats_.times.population;
      backend_->end_step(stats_);
    });
    return stats_;
  }

  [[nodiscard]] std::shared_ptr<const ParticleHandle> particles(Colouring colouring,
                                                                const ColourPicture* picture) const override {
    return backend_->particles(colouring, picture);
  }
  [[nodiscard]] bool at_rest(float radii) const override { return backend_->at_rest(radii); }
  [[nodiscard]] Fields read_fields() const override { return backend_->read_fields(); }

 private:
  void begin_step(const SolverStep& step) {
    const bool needs_air = physics_.pours() || step.sweep != nullptr;
    if (needs_air && !pour_) pour_.emplace(backend_->pour(), sizing_.box());
    if (pour_)
      pour_->begin_step(asked_,
                        physics_.population == PopulationRule::kPour ? sizing_.full_scale() : sizing_.scale(),
                        step.stage, step.sweep, &step.from == &step.to, step.seconds);
    if (pour_ && !needs_air && backend_->pour().emptied()) {
      pour_.reset();
      backend_->end_pour();
    }
    backend_->begin_step(step);
    tools_.begin_step(step.tool_events, step.beat, physics_);
    if (ball_ && ball_->gone()) ball_.reset();
    for (const ToolEvent& event : step.tool_events) {
      if (event.tool == Tool::kBall)
        ball_.emplace(event, physics_, pour_ ? step.stage : Stage{{}, sizing_.box()},
                      sizing_.scale().mean_radius);
    }
    if (ball_) ball_->begin_step();
  }

  /// Null unless there is a ball that touches this layer.
  Ball* ball_among(Layer layer) { return ball_ ? ball_->among(layer) : nullptr; }

  /// All but the wind and the motion of the particles, for the `seconds` that end when so much of the
  /// step has `elapsed`.
  void update(const SolverStep& step, float elapsed, float seconds) {
    assert(seconds > 0 && elapsed >= seconds);
    const Stopwatch watch(stats_.times.population);
    const float fraction =
        mix(step.blend_start, step.blend_end, std::min((elapsed + physics_.lookahead) / step.seconds, 1.F));
    white_fraction_ = mix(step.from.white_fraction, step.to.white_fraction, fraction);
    sizing_.update(physics_, white_fraction_, seconds);
    backend_->begin_update(step, fraction, seconds, sizing_.scale());

    const float rest_of_step = std::max(step.seconds - elapsed + seconds, seconds);
    ToolActions actions = tools_.update(seconds, seconds / rest_of_step);
    if (ball_) ball_->update(physics_, seconds, pour_ ? &*pour_ : nullptr, actions);
    for (const Blow& blow : actions.blows) {
      if (pour_) pour_->thaw_under(blow);
      backend_->kick(blow);
    }
    stamps_ = actions.stamps;
    backend_->stamp(stamps_);
    if (physics_.leaves_grooves()) backend_->apply_grooves(actions.finger);

    if (pour_) pour_->begin_update(sizing_.poured_count(), seconds);
    if (pour_ && physics_.pours()) {
      pour_->exchange(step.demands, elapsed - seconds);
    } else if (step.sweep != nullptr) {
      sweep_unpoured(step);
    } else {
      backend_->balance(sizing_.active_count(physics_, white_fraction_), step);
    }
    backend_->age(ageing_for(physics_, seconds));
  }

  /// Particles that are never poured leave through the air too.
  void sweep_unpoured(const SolverStep& step) {
    backend_->pour().shed();
    if (step.sweep->replenishes == 0) {
      backend_->pour().measure_shortage();  // for the wind
      return;
    }
    backend_->balance(
        round_to_int(step.sweep->left * to_float(sizing_.active_count(physics_, white_fraction_))), step);
  }

  /// The loose sand never touches the held particles, so it moves while they do.
  void move(const SolverStep& step, const std::function<void()>& move_held) {
    if (!pour_) return move_held();
    backend_->run_both(move_held, [&] { pour_->advance(ball_among(Layer::kHeaped), step.interrupted); });
  }

  void solve_wind(const DriveRule& rule) {
    const Stopwatch watch(stats_.times.wind);
    backend_->solve_wind(rule);
  }

  void follow_trails(const SolverStep& step, float seconds) {
    if (step.trail > 0) backend_->follow_trails(trail_catch_up(seconds, step.trail));
  }

  void step_sand(const SolverStep& step) {
    if (physics_.stepping == SteppingRule::kAdaptive)
      motion_.observe(backend_->density(), step.from, step.to, step.seconds);
    const Stepping plan =
        plan_step(physics_, sizing_.scale().mean_radius, step.seconds, motion_.need(), step.effort);
    stats_.substeps = to_float(kReferenceSeconds / plan.dt);
    const Forces forces = forces_for(physics_, plan.stable.contact, sizing_.box());
    stats_.limits = plan.stable.limits;
    assert((step.horizon != nullptr) == physics_.dyes());
    const VectorField carrying =
        physics_.dyes() ? carrying_drive(step.horizon->moved, physics_, step.seconds) : VectorField();
    for (int part = 0; part < plan.wind_updates; ++part) {
      const int last = plan.first_substep(part + 1);
      const int substeps = last - plan.first_substep(part);
      const float seconds = plan.dt * to_float(substeps);
      update(step, plan.dt * to_float(last), seconds);
      move(step, [&] {
        solve_wind(plan.drive_rule(physics_));
        if (physics_.dyes()) backend_->add_drive(carrying);
        backend_->collide(forces, plan.dt, substeps, ball_among(Layer::kHeld), step.interrupted);
      });
      follow_trails(step, seconds);
      if (step.interrupted()) break;
    }
    if (!physics_.dyes()) return;
    const Stopwatch watch(stats_.times.population);
    pour_.value().dye(*step.horizon, stamps_, step.seconds);
    follow_trails(step, 0);  // the grains that have just landed have none yet
  }

  void step_flock(const SolverStep& step) {
    const int substeps = count_for(to_float(physics_.flock_steps) * step.effort, step.seconds);
    const float dt = step.seconds / to_float(substeps);
    stats_.substeps = to_float(kReferenceSeconds / dt);
    for (int substep = 1; substep <= substeps; ++substep) {
      update(step, dt * to_float(substep), dt);
      move(step, [&] {
        if (physics_.guide == GuideKind::kWind) solve_wind(flock_drive_rule(physics_, dt));
        const float fullness = physics_.population == PopulationRule::kFollow ? white_fraction_ : 1;
        const float spacing = sizing_.spacing();
        backend_->steer(flock_rules(physics_, sizing_.box(), spacing, fullness), spacing, dt);
        if (Ball* ball = ball_among(Layer::kHeld)) move_ball(dt, {}, *ball);
      });
      follow_trails(step, dt);
      if (step.interrupted()) break;
    }
  }

  MakeBackend make_backend_;
  std::unique_ptr<Backend> backend_;
  Physics asked_;
  Physics physics_;  ///< Of the particles that draw the picture.
  Sizing sizing_;
  Tools tools_;
  std::optional<BallDrop> ball_;
  std::vector<Stamp> stamps_;  ///< Of the last update.
  MotionEstimate motion_;
  std::optional<Pour> pour_;  ///< While sand is poured, or any that was is still in sight.
  float white_fraction_ = 0;
  StepStats stats_;
};

}  // namespace

std::unique_ptr<Solver> make_solver(MakeBackend make_backend) {
  return std::make_unique<SteppingSolver>(std::move(make_backend));
}

}  // namespace sandreel
