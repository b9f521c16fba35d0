#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <optional>
#include <utility>

#include "boids/boids.hpp"
#include "boids/cell_guide.hpp"
#include "dem/dem.hpp"
#include "field/grooves.hpp"
#include "field/wind.hpp"
#include "particles/field_sampling.hpp"
#include "population/balancer.hpp"
#include "population/colouring.hpp"
#include "population/trails.hpp"
#include "pour/cpu_pour.hpp"
#include "solver/backend.hpp"
#include "support/channel.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {

// Faster boids would overshoot the target of a cell within their reaction time.
constexpr float kMaxCellsPerSecond = 20;

constexpr int kMaxForAllPairs = 10000;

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

class CpuBackend final : public Backend {
 public:
  CpuBackend(const SolverState& state, std::uint64_t next_id, std::uint64_t seed)
      : box_(state.sizing.box()), population_(box_, seed, next_id), density_(box_) {
    for (const Particle& particle : state.held())
      population_.restore(particle, state.sizing.scale(), dem_.edit());
    if (!state.loose().empty()) pour_.emplace(held(), state.loose());
  }

  void run_both(const std::function<void()>& here, const std::function<void()>& elsewhere) override {
    concurrently(here, elsewhere);
  }

  Size prepare(const Physics& physics, const Sizing& sizing) override {
    physics_ = physics;
    if (drive_.size() != sizing.grid()) {
      drive_ = VectorField(sizing.grid());
      wind_.emplace(sizing.grid());
    }
    return sizing.grid();
  }

  void forget_spins_and_headings() override {
    dem_.edit().friction.reset();
    dem_.edit().heading.reset();
    trails_ = {};
  }

  PourBackend& pour() override { return pour_ ? *pour_ : pour_.emplace(held(), std::span<const Particle>()); }
  void end_pour() override { pour_.reset(); }

  void begin_step(const SolverStep& step) override {
    assert(step.from.cover.size() == drive_.size() && step.to.cover.size() == drive_.size());
    if (step.trail == 0) trails_ = {};
    trails_.retag(population_.begin_step(dem_.edit()));
    if (!physics_.leaves_grooves()) return grooves_.reset();
    if (!grooves_ || grooves_->size() != drive_.size()) grooves_.emplace(drive_.size(), box_);
    grooves_->age(step.seconds, physics_.streaks, physics_.mark_time);
  }

  void begin_update(const SolverStep& step, float fraction, float seconds, const GrainScale& scale) override {
    blend(step.from, step.to, fraction, target_);
    density_.set_scale(drive_.size(), scale);
    seconds_ = seconds;
  }

  void kick(const Blow& blow) override {
    if (pour_ && blow.cause != kBeatCause) pour_->kick_heap(blow);
    population_.kick(blow, target_.distance, dem_.edit());
  }

  void stamp(std::span<const Stamp> stamps) override { apply(stamps, box_, target_); }

  void apply_grooves(std::span<const Stamp> finger) override {
    for (const Stamp& touch : finger) grooves_.value().draw(touch.centre, touch.radius);
    grooves_.value().apply(target_.cover);
  }

  void balance(int wanted, const SolverStep& step) override {
    sandreel::balance(wanted, step.to, density_, population_, dem_.edit());
  }

  void age(const Ageing& ageing) override {
    population_.age(ageing, density_.scale(), density(), dem_.edit());
  }

  void solve_wind(const DriveRule& rule) override {
    Wind& wind = wind_.value();
    const Grid& cover = pour_ && physics_.pours() && physics_.wind ? pour_->cover_for_wind() : target_.cover;
    const Grid& pressure = physics_.wind ? wind.pressure(density(), cover, physics_.wind_leak) : wind.still();
    stencils().drive(pressure, target_.distance, box_ / glm::vec2(pressure.width(), pressure.height()), rule,
                     drive_);
    if (grooves_ && physics_.streaks > 0) grooves_->note_motion(drive_, 1 / rule.damping, seconds_);
  }

  void add_drive(const VectorField& field) override { add_enlarged(field, drive_); }

  void collide(const Forces& forces, float dt, int substeps, Ball* ball,
               const Interrupted& interrupted) override {
    for (int substep = 0; substep < substeps; ++substep) {
      if (ball != nullptr) dem_.step_ball(forces, dt, {}, *ball);
      dem_.step(forces, dt, &drive_);
      if (interrupted()) break;
    }
  }

  void steer(const FlockRules& rules, float /*spacing*/, float dt) override {
    Particles& all = dem_.edit();
    if (physics_.guide == GuideKind::kCells) {
      cells_.lay_out(box_, physics_.cell_size);
      for (int k = 0; k < all.size(); ++k) cells_.count(all.position(k));
      cells_.light(target_.cover, physics_);
    }
    const bool hashed = physics_.spatial_hash || all.size() > kMaxForAllPairs;
    boids_.step(
        all, rules,
        [=, this](const Particles& boids, int patch, PatchVectors& velocities) {
          guide(boids, patch, dt, velocities);
        },
        dt, hashed ? Boids::Search::kSpatialHash : Boids::Search::kAllPairs);
  }

  void follow_trails(float catching_up) override { trails_.follow(catching_up, dem_.grains()); }

  void end_step(StepStats& stats) override {
    if (pour_) {
      pour_->end_step();
      stats.pour = pour_->counts();
    }
    stats.count = count();
  }

  [[nodiscard]] const Grid& density() const override { return density_.grid(); }
  [[nodiscard]] std::uint64_t next_id() const override { return population_.next_id(); }

  std::shared_ptr<const ParticleHandle> particles(Colouring colouring,
                                                  const ColourPicture* picture) override {
    const Particles& all = dem_.grains();
    if (picture != nullptr) population_.take_colours(*picture, target_.distance, all);
    HostParticles copy;
    for (std::vector<Particle>& spare : spare_copies_->pop_all()) copy.particles = std::move(spare);
    if (std::cmp_less(copy.particles.capacity(), count())) {
      copy.particles = std::vector<Particle>();  // or the old ones would be copied, and both kept meanwhile
      copy.particles.reserve(count() + count() / 4);
    }
    copy.particles.resize(count());
    const Life* lives = population_.lives().data();
    const Record* records = population_.records().data();
    const auto read = [=, &all, particles = copy.particles.data()](int k, int tag) {
      describe(records[tag], all.position(k), all.velocity(k), all.radius[k], colouring, particles[k]);
      particles[k].layer = Layer::kHeld;
      particles[k].opacity = lives[tag].opacity;
      particles[k].age = lives[tag].age;
    };
    parallel_for(all.size(), kMinScannedPiece,
                 [&](int begin, int end) { each_tagged(all, begin, end, read, lives, records); });
    if (pour_) pour_->read(colouring, std::span(copy.particles).subspan(all.size()));
    copy.trails = trails_.of(all);
    if (colouring == Colouring::kPressure) tone_by_pressure(copy.particles);
    return std::make_shared<RecycledHandle>(std::move(copy), spare_copies_);
  }

  bool at_rest(float radii) override {
    if (pour_ && (pour_->counts().in_air > 0 || pour_->counts().heap_awake)) return false;
    const Particles& all = dem_.grains();
    double radii_moved = 0;
    for (int k = 0; k < all.size(); ++k) {
      const Identity& identity = population_.records()[all.tag[k]];
      if (is_changing(population_.lives()[all.tag[k]].opacity, all.radius[k], identity.start_radius))
        return false;
      radii_moved += glm::distance(all.position(k), identity.start_position) / all.radius[k];
    }
    return radii_moved <= radii * to_float(all.size());
  }

  [[nodiscard]] Fields read_fields() const override { return {target_, drive_}; }

 private:
  HeldSand held() { return {target_, density_, population_, dem_}; }

  /// Of the particles in all layers.
  [[nodiscard]] int count() const {
    return dem_.grains().size() + (pour_ ? pour_->counts().in_air + pour_->counts().heaped : 0);
  }

  void guide(const Particles& boids, int patch, float dt, PatchVectors& velocities) const {
    const bool by_cells = physics_.guide == GuideKind::kCells;
    if (!by_cells) add_field(drive_, box_, boids, patch, velocities);
    if (!by_cells && !population_.ever_kicked()) return;
    const float speed = std::min(physics_.top_speed, kMaxCellsPerSecond * physics_.cell_size);
    for (int k = 0, boid = patch * kPatchSize; k < kPatchSize && boid < boids.size(); ++k, ++boid) {
      glm::vec2 velocity(velocities.x[k], velocities.y[k]);
      // A released boid has no guide, as in the wind.
      if (by_cells && boids.coupling[boid] == 1) velocity = speed * cells_.direction(boids.position(boid));
      if (population_.ever_kicked() && population_.lives()[boids.tag[boid]].loose > 0)
        velocity = coasting(boids.velocity(boid), dt);
      velocities.x[k] = velocity.x;
      velocities.y[k] = velocity.y;
    }
  }

  glm::vec2 box_;
  Physics physics_;
  float seconds_ = 0;  ///< Of this update.
  Dem dem_;            ///< It keeps the held particles, whether they are sand or boids.
  Boids boids_;
  CellGuide cells_;
  Population population_;
  Density density_;
  Trails trails_;
  Target target_;
  VectorField drive_;
  std::optional<Wind> wind_;
  std::optional<Grooves> grooves_;
  std::optional<CpuPour> pour_;
  std::shared_ptr<SpareCopies> spare_copies_ = std::make_shared<SpareCopies>();
};

}  // namespace

std::unique_ptr<Solver> make_cpu_solver(std::uint64_t seed) {
  return make_solver([seed](const SolverState& state, std::uint64_t next_id) {
    return std::make_unique<CpuBackend>(state, next_id, seed);
  });
}

}  // namespace sandreel
