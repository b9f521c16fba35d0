#include <glm/geometric.hpp>

#include <cassert>
#include <utility>

#include "population/colouring.hpp"
#include "solver/flock.hpp"
#include "solver/sand.hpp"
#include "solver/solver.hpp"
#include "solver/world.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

/// One set of particles, which moves as sand or as boids, and stays where it is when that changes.
class CpuSolver final : public Solver {
 public:
  explicit CpuSolver(std::uint64_t seed) : seed_(seed), world_(1, seed, 1) {}

  void reset(float aspect) override {
    world_ = World(aspect, seed_, world_.population().next_id());
    sand_ = {};
    flock_ = {};
  }

  Size prepare(const Physics& physics, float seconds) override {
    if (physics.simulation != world_.physics().simulation) {
      std::swap(sand_.edit(), flock_.edit());
      flock_.edit().friction.reset();
      sand_.edit().heading.reset();
      world_.trails() = {};
    }
    return world_.prepare(physics, seconds);
  }

  StepStats step(const SolverStep& step) override {
    assert(step.seconds > 0 && step.effort > 0 && step.effort <= 1);
    const double began = wall_time();
    world_.begin_step(step, flocking() ? flock_.edit() : sand_.edit());
    StepStats stats = flocking() ? flock_.step(step, world_) : sand_.step(step, world_);
    if (world_.pour()) stats.pour = world_.pour()->counts();
    stats.count = count_ = arrays().size() + (stats.pour ? stats.pour->in_air + stats.pour->heaped : 0);
    stats.mean_radius = world_.mean_radius();
    stats.tools_active = world_.tools_active();
    stats.times = world_.times();
    stats.times.solver = to_float(wall_time() - began) - stats.times.wind - stats.times.population;
    return stats;
  }

  [[nodiscard]] std::shared_ptr<const ParticleHandle> particles(Colouring colouring,
                                                                const ColourPicture* picture) const override {
    const Particles& all = arrays();
    const std::span<const Life> lives = world_.population().lives();
    HostParticles copy;
    copy.particles.reserve(count_);
    for (int k = 0; k < all.size(); ++k) {
      const Life& life = lives[all.tag[k]];
      copy.particles.push_back({life.id, all.position(k), all.velocity(k), all.radius[k], life.opacity,
                                colouring == Colouring::kBirthplace ? life.stratum : life.tone,
                                life.start_position, life.start_radius, Layer::kHeld, life.stratum,
                                life.angle, life.start_angle});
      assert(all.x[k] >= 0 && all.x[k] <= world_.box().x && all.y[k] >= 0 && all.y[k] <= world_.box().y);
    }
    if (world_.pour()) world_.pour()->read(colouring, copy.particles);
    copy.trails = world_.trails().of(all);
    if (colouring == Colouring::kPressure) tone_by_pressure(copy.particles);
    if (colouring == Colouring::kPicture && picture != nullptr)
      copy.colours = colours_from(*picture, copy.particles, world_.box().x);
    return std::make_shared<HostParticleHandle>(std::move(copy));
  }

  [[nodiscard]] bool at_rest() const override {
    if (world_.pour() && !world_.pour()->at_rest()) return false;
    const Particles& all = arrays();
    double radii_moved = 0;
    for (int k = 0; k < all.size(); ++k) {
      const Life& life = world_.population().lives()[all.tag[k]];
      if (life.opacity < 0.99F || all.radius[k] > 1.001F * life.start_radius) return false;
      radii_moved += glm::distance(all.position(k), life.start_position) / all.radius[k];
    }
    return radii_moved <= 0.003 * all.size();
  }

  [[nodiscard]] Fields read_fields() const override { return {world_.target().distance, world_.drive()}; }

  [[nodiscard]] Overlay read_overlay() const override {
    assert(flocking());
    return flock_.overlay(world_);
  }

 private:
  [[nodiscard]] bool flocking() const { return world_.physics().simulation == SimulationKind::kBoids; }
  [[nodiscard]] const Particles& arrays() const { return flocking() ? flock_.particles() : sand_.grains(); }

  std::uint64_t seed_;
  World world_;
  Sand sand_;
  Flock flock_;
  int count_ = 0;  ///< Of the particles in all layers.
};

}  // namespace

std::unique_ptr<Solver> make_cpu_solver(std::uint64_t seed) { return std::make_unique<CpuSolver>(seed); }

}  // namespace sandreel
