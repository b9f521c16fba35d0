#include "gpu/gpu_solver.hpp"

#include <cassert>
#include <utility>

#include "gpu/gpu_world.hpp"
#include "gpu/snapshots.hpp"
#include "solver/flock.hpp"

namespace sandreel {
namespace {

/// Carries each call to the device's thread.
class GpuSolver final : public Solver {
 public:
  GpuSolver(std::shared_ptr<Device> device, std::uint64_t seed)
      : device_(std::move(device)), seed_(seed), snapshots_(device_) {}

  void reset(float aspect) override { restore({Sizing(aspect), world_ ? next_id() : 1, {}}); }

  void restore(const SolverState& state) override {
    world_.reset();
    stepped_ = false;
    world_ = device_->make<gpu::GpuWorld>(*device_, state, seed_);
  }

  [[nodiscard]] SolverState read_state() const override {
    if (!world_) throw GpuError(kLostGpu);
    return {world_->sizing(), next_id(), particles(Colouring::kPalette, nullptr)->read().particles};
  }

  Size prepare(const Physics& physics, float seconds) override {
    assert(runs_on_gpu(physics));
    if (stepped_ && world_->oversized()) restore(read_state());
    stepped_ = false;
    return device_->call([&] { return world_->prepare(physics, seconds); });
  }

  StepStats step(const SolverStep& step) override {
    stepped_ = true;
    return device_->call([&] { return world_->step(step); });
  }

  [[nodiscard]] std::shared_ptr<const ParticleHandle> particles(Colouring colouring,
                                                                const ColourPicture* picture) const override {
    return device_->call([&] {
      return snapshots_.take(world_->parts(), colouring, picture, world_->has_trails(),
                             world_->grid_for_all());
    });
  }

  [[nodiscard]] bool at_rest() const override {
    return device_->call([&] { return world_->at_rest(); });
  }

  [[nodiscard]] Fields read_fields() const override {
    return device_->call([&] { return world_->parts().fields.read(); });
  }

  [[nodiscard]] Overlay read_overlay() const override {
    Particles boids;
    const SolverState state = read_state();
    for (const Particle& boid : state.held()) boids.add(boid.position, boid.velocity, boid.radius, 0);
    return overlay_of(boids, world_->physics(), state.sizing.box(), {}, read_fields().drive);
  }

 private:
  [[nodiscard]] std::uint64_t next_id() const {
    const gpu::Counts counts = device_->call([&] { return world_->parts().pool.read_counts(); });
    return gpu::joined(counts.next_id, counts.id_wraps);
  }

  std::shared_ptr<Device> device_;
  std::uint64_t seed_;
  std::shared_ptr<gpu::GpuWorld> world_;
  mutable gpu::Snapshots snapshots_;
  bool stepped_ = false;
};

}  // namespace

std::unique_ptr<Solver> make_gpu_solver(std::shared_ptr<Device> device, std::uint64_t seed) {
  return std::make_unique<GpuSolver>(std::move(device), seed);
}

}  // namespace sandreel
