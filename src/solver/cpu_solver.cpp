#include <glm/geometric.hpp>

#include <cassert>
#include <utility>

#include "population/colouring.hpp"
#include "solver/flock.hpp"
#include "solver/sand.hpp"
#include "solver/solver.hpp"
#include "solver/world.hpp"
#include "support/channel.hpp"
#include "support/parallel.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

using SpareCopies = Channel<std::vector<Particle>>;

/// Hands its memory back for a later snapshot, since fresh pages cost more than the copy does.
class RecycledHandle final : public ParticleHandle {
 public:
  RecycledHandle(HostParticles particles, std::shared_ptr<SpareCopies> spares)
      : particles_(std::move(particles)), spares_(std::move(spares)) {}
  RecycledHandle(const RecycledHandle&) = delete;
  RecycledHandle& operator=(const RecycledHandle&) = delete;
  ~RecycledHandle() override { spares_->push(std::move(particles_.particles)); }

  [[nodiscard]] const HostParticles& read() const override { return particles_; }

 private:
  HostParticles particles_;
  std::shared_ptr<SpareCopies> spares_;
};

/// One set of particles, which moves as sand or as boids, and stays where it is when that changes.
class CpuSolver final : public Solver {
 public:
  explicit CpuSolver(std::uint64_t seed) : seed_(seed), world_(1, seed, 1) {}

  void reset(float aspect) override {
    world_ = World(aspect, seed_, world_.population().next_id());
    sand_ = {};
    flock_ = {};
  }

  void restore(const SolverState& state) override {
    sand_ = {};
    flock_ = {};
    world_ = World(state, seed_, sand_.edit());
  }

  [[nodiscard]] SolverState read_state() const override {
    return {world_.sizing(), world_.population().next_id(),
            particles(Colouring::kPalette, nullptr)->read().particles};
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
    stats.mean_radius = world_.sizing().scale().mean_radius;
    stats.tools_active = world_.tools_active();
    stats.times = world_.times();
    stats.times.solver = to_float(wall_time() - began) - stats.times.wind - stats.times.population;
    return stats;
  }

  [[nodiscard]] std::shared_ptr<const ParticleHandle> particles(Colouring colouring,
                                                                const ColourPicture* picture) const override {
    const Particles& all = arrays();
    const Population& population = world_.population();
    HostParticles copy;
    for (std::vector<Particle>& spare : spare_copies_->pop_all()) copy.particles = std::move(spare);
    copy.particles.resize(count_);
    const Life* lives = population.lives().data();
    const Record* records = population.records().data();
    const auto read = [=, &all, particles = copy.particles.data()](int k, int tag) {
      describe(records[tag], all.position(k), all.velocity(k), all.radius[k], colouring, particles[k]);
      particles[k].layer = Layer::kHeld;
      particles[k].opacity = lives[tag].opacity;
    };
    parallel_for(all.size(), kMinScannedPiece,
                 [&](int begin, int end) { each_tagged(all, begin, end, read, lives, records); });
    if (world_.pour()) world_.pour()->read(colouring, std::span(copy.particles).subspan(all.size()));
    copy.trails = world_.trails().of(all);
    if (colouring == Colouring::kPressure) tone_by_pressure(copy.particles);
    if (colouring == Colouring::kPicture && picture != nullptr)
      copy.colours = colours_from(*picture, copy.particles, world_.box().x);
    return std::make_shared<RecycledHandle>(std::move(copy), spare_copies_);
  }

  [[nodiscard]] bool at_rest() const override {
    if (world_.pour() && !world_.pour()->at_rest()) return false;
    const Particles& all = arrays();
    double radii_moved = 0;
    for (int k = 0; k < all.size(); ++k) {
      const Identity& identity = world_.population().records()[all.tag[k]];
      if (world_.population().lives()[all.tag[k]].opacity < 0.99F ||
          all.radius[k] > 1.001F * identity.start_radius)
        return false;
      radii_moved += glm::distance(all.position(k), identity.start_position) / all.radius[k];
    }
    return radii_moved <= kRestingRadii * to_float(all.size());
  }

  [[nodiscard]] Fields read_fields() const override { return {world_.target().distance, world_.drive()}; }

  [[nodiscard]] Overlay read_overlay() const override {
    assert(flocking());
    return overlay_of(arrays(), world_.physics(), world_.box(), world_.target().cover, world_.drive());
  }

 private:
  [[nodiscard]] bool flocking() const { return world_.physics().simulation == SimulationKind::kBoids; }
  [[nodiscard]] const Particles& arrays() const { return flocking() ? flock_.particles() : sand_.grains(); }

  std::uint64_t seed_;
  World world_;
  Sand sand_;
  Flock flock_;
  int count_ = 0;  ///< Of the particles in all layers.
  std::shared_ptr<SpareCopies> spare_copies_ = std::make_shared<SpareCopies>();
};

}  // namespace

std::unique_ptr<Solver> make_cpu_solver(std::uint64_t seed) { return std::make_unique<CpuSolver>(seed); }

}  // namespace sandreel
