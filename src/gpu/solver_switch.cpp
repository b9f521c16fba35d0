#include "gpu/solver_switch.hpp"

#include <fmt/format.h>

#include <functional>
#include <utility>

#include "gpu/gpu_solver.hpp"

namespace sandreel {
namespace {

class NoParticles final : public ParticleHandle {
 public:
  [[nodiscard]] const HostParticles& read() const override { return none_; }

 private:
  HostParticles none_;
};

class SwitchingSolver final : public Solver {
 public:
  SwitchingSolver(std::shared_ptr<SolverControl> control, std::uint64_t seed)
      : control_(std::move(control)), seed_(seed), solver_(make_cpu_solver(seed)) {}

  void restore(const SolverState& state) override {
    if (failed_) move_to(nullptr);
    aspect_ = state.sizing.box().x;
    guarded([&] { solver_->restore(state); });
  }

  [[nodiscard]] SolverState read_state() const override {
    // Ids stay far above any that a lost GPU can have given out.
    constexpr std::uint64_t kIdsSkipped = std::uint64_t{1} << 40U;
    SolverState empty{Sizing(aspect_), next_id_ + kIdsSkipped, {}};
    try {
      SolverState state = solver_->read_state();
      if (!failed_ || !state.particles.empty()) return state;
    } catch (const GpuError&) {
      return empty;
    }
    return empty;
  }

  Size prepare(const Physics& physics, float seconds) override {
    const std::shared_ptr<Device> wanted = control_->gpu();
    const bool unsuited = wanted && !runs_on_gpu(physics);
    if (std::exchange(unsuited_, unsuited) != unsuited && unsuited)
      control_->say("boids that are guided by cells run on the CPU");
    if (failed_ || gpu_ != (unsuited ? nullptr : wanted)) move_to(unsuited ? nullptr : wanted);
    if (gpu_) {
      Size grid;
      if (guarded([&] { grid = solver_->prepare(physics, seconds); })) {
        fitting_count_ = std::min(physics.particles, most_particles_in_memory());
        return grid;
      }
      move_to(nullptr);
    }
    return solver_->prepare(within_memory(physics), seconds);
  }

  StepStats step(const SolverStep& step) override {
    guarded([&] { stats_ = solver_->step(step); });
    return stats_;
  }

  [[nodiscard]] std::shared_ptr<const ParticleHandle> particles(Colouring colouring,
                                                                const ColourPicture* picture) const override {
    std::shared_ptr<const ParticleHandle> handle;
    return guarded([&] { handle = solver_->particles(colouring, picture); })
               ? handle
               : std::make_shared<NoParticles>();
  }
  [[nodiscard]] bool at_rest(float radii) const override {
    bool resting = false;
    return guarded([&] { resting = solver_->at_rest(radii); }) && resting;
  }
  [[nodiscard]] Fields read_fields() const override {
    Fields fields{empty_target({1, 1}), VectorField({1, 1})};
    guarded([&] { fields = solver_->read_fields(); });
    return fields;
  }

 private:
  /// Returns whether the work was done. After a failure none is, until the next step begins on the CPU.
  bool guarded(const std::function<void()>& work) const {
    try {
      if (!failed_) work();
    } catch (const GpuError& failure) {
      failed_ = true;
      control_->use(nullptr);
      control_->say(describe_failure(failure));
    }
    return !failed_;
  }

  void move_to(std::shared_ptr<Device> gpu) {
    SolverState state = read_state();
    next_id_ = state.next_id;
    failed_ = false;
    if (gpu) {
      std::unique_ptr<Solver> next = make_gpu_solver(gpu, seed_);
      if (guarded([&] { next->restore(state); })) {
        solver_ = std::move(next);
        gpu_ = std::move(gpu);
        return;
      }
      failed_ = false;
    }
    if (!std::exchange(gpu_, nullptr)) return;
    if (state.sizing.count() > to_float(most_particles_in_memory()))
      state = {Sizing(aspect_), state.next_id, {}};
    solver_ = make_cpu_solver(seed_);
    solver_->restore(state);
  }

  Physics within_memory(Physics physics) {
    if (physics.particles <= most_particles_in_memory()) {
      fitting_count_ = physics.particles;
      refused_ = false;
    } else if (!std::exchange(refused_, true)) {
      control_->say(fmt::format("{}; staying at {}", too_many_for_memory(physics.particles), fitting_count_));
    }
    physics.particles = fitting_count_;
    return physics;
  }

  std::shared_ptr<SolverControl> control_;
  std::uint64_t seed_;
  std::shared_ptr<Device> gpu_;  ///< That `solver_` runs on.
  std::unique_ptr<Solver> solver_;
  StepStats stats_;
  float aspect_ = 1;
  std::uint64_t next_id_ = 1;  ///< At the last move.
  int fitting_count_ = Physics{}.particles;
  mutable bool failed_ = false;
  bool unsuited_ = false;
  bool refused_ = false;
};

}  // namespace

std::unique_ptr<Solver> make_switching_solver(std::shared_ptr<SolverControl> control, std::uint64_t seed) {
  return std::make_unique<SwitchingSolver>(std::move(control), seed);
}

}  // namespace sandreel
