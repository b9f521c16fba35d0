#include <algorithm>
#include <cassert>
#include <optional>
#include <utility>

#include "dem/stepping.hpp"
#include "gpu/gpu_pour.hpp"
#include "gpu/gpu_solver.hpp"
#include "gpu/snapshots.hpp"
#include "solver/backend.hpp"

namespace sandreel::gpu {
namespace {

// Making a finer target would cost the CPU more than a step costs the GPU.
constexpr float kMostTargetCells = 960 * 720;

// Over a white picture's sand, the most that is poured before the host learns of it.
constexpr float kPouredUnseen = 0.4F;
constexpr float kDyedUnseen = 1.2F;  // a cut takes a whole picture at once
constexpr float kRoomGrowth = 1.2F;

// A wind moves neighbours together, so under it a sort lasts for some substeps.
constexpr int kDriftSubstepsPerSort = 3;
constexpr float kDriftSkin = 0.1F;

constexpr std::size_t kTrailBytes = 2 * sizeof(glm::vec4);

class GpuBackend final : public Backend {
 public:
  GpuBackend(std::shared_ptr<Device> device, const SolverState& state, std::uint64_t next_id,
             std::uint64_t seed)
      : device_(std::move(device)),
        box_(state.sizing.box()),
        parts_(device_->make<Parts>(*device_, box_)),
        snapshots_(device_),
        room_needed_(count_of(state.particles)),
        tick_(static_cast<uint>(hash_unit(seed, 0) * 0x1p31F)) {
    device_->call([&] {
      require_buffer_size(room_needed_ * Snapshots::bytes_each(false));
      const std::uint64_t first_stream = seed * kStreams;
      parts_->compute.set({{"first_stream", glm::uvec2(first_stream, first_stream >> 32U)}, {"dyed", false}});
      parts_->compute.give("pour", Pouring{});
      parts_->pool.load(slots_of(state, seed), next_id);
    });
  }

  void run(const std::function<void()>& work) override { device_->call(work); }
  [[nodiscard]] bool oversized() const override { return parts_->pool.room() > 3 * room_needed_; }

  Size prepare(const Physics& physics, const Sizing& sizing) override {
    assert(runs_on_gpu(physics));
    make_room(physics, sizing.count());
    physics_ = physics;
    const Size grid = sizing.grid();
    parts_->fields.resize(grid);
    parts_->compute.set({{"dyed", physics.dyes()}});
    const float cells = to_float(grid.area());
    return cells <= kMostTargetCells ? grid : grid_of(kMostTargetCells, box_.x);
  }

  void forget_spins_and_headings() override { parts_->run("population/forget_spins"); }

  PourBackend& pour() override { return pour_ ? *pour_ : pour_.emplace(*parts_); }
  void end_pour() override { pour_.reset(); }

  void begin_step(const SolverStep& step) override {
    at_rest_.reset();
    parts_->pool.begin_step();
    parts_->run("population/begin_step");
    parts_->fields.begin_step(step, physics_);
    if (step.trail > 0) parts_->compute.extend("trails", parts_->pool.room() * kTrailBytes);
    if (std::exchange(trails_, step.trail > 0) && !trails_) parts_->compute.discard("trails");
  }

  void begin_update(const SolverStep& step, float fraction, float seconds, const GrainScale& scale) override {
    scale_ = scale;
    parts_->compute.set({{"seconds", seconds},
                         {"tick", ++tick_},
                         {"mean_radius", scale.mean_radius},
                         {"size_spread", scale.spread},
                         {"cells_each", scale.cells_each}});
    parts_->fields.blend(step, fraction);
  }

  void kick(const Blow& blow) override {
    parts_->compute.give("blow", blow);
    parts_->run("population/kick", {{"stream", ++tick_}});
  }

  void stamp(std::span<const Stamp> stamps) override { parts_->fields.stamp(stamps); }
  void apply_grooves(std::span<const Stamp> finger) override { parts_->fields.apply_grooves(finger); }

  void balance(int wanted, const SolverStep& /*step*/) override {
    Compute& compute = parts_->compute;
    ForceFields& fields = parts_->fields;
    Sorter& sorter = parts_->sorter;
    compute.exchange("target", "coming_target");
    fields.measure_density();
    fields.measure_shortage();
    parts_->run("population/rank", {{"wanted", wanted}});
    compute.exchange("target", "coming_target");
    sorter.select(parts_->pool.room());
    parts_->run("population/release_or_recall");

    const int litter = std::max(round_to_int(1 / scale_.cells_each), 1);
    compute.run("population/rank_cells", fields.cells(), {{"litter", litter}});
    sorter.select(fields.cells());
    sorter.prepare(fields.cells());
    compute.run("population/tally_births", fields.cells());
    sorter.scan();
    compute.run("population/place_births", fields.cells());
    compute.run("population/count_births", 1, {{"poured", false}});
    sorter.run_sorted("population/spawn");
    fields.sum(0);
  }

  void age(const Ageing& ageing) override {
    parts_->compute.give("ageing", ageing);
    parts_->run("population/age",
                {{"turning", physics_.simulation == SimulationKind::kSand && is_rough(physics_)}});
  }

  void solve_wind(const DriveRule& rule) override { parts_->fields.solve_wind(physics_, rule); }

  void add_drive(const VectorField& field) override { parts_->fields.add_drive(field); }

  void collide(const Forces& forces, float dt, int substeps, Ball* ball,
               const Interrupted& interrupted) override {
    const bool drifting = is_overdamped(forces, dt);
    parts_->motion.collide(forces,
                           {kHeldStates, glm::vec2(0), scale_.largest_radius(), dt, substeps, true,
                            drifting ? kDriftSkin : 0, drifting ? kDriftSubstepsPerSort : 1, ball},
                           interrupted);
  }

  void steer(const FlockRules& rules, float spacing, float dt) override {
    parts_->motion.fly(rules, spacing, dt);
  }

  void follow_trails(float catching_up) override {
    parts_->run("population/follow_trails", {{"catching_up", catching_up}});
  }

  void end_step(StepStats& stats) override {
    Pool& pool = parts_->pool;
    pool.end_step();
    const Counts& counts = pool.counts();
    if (pour_)
      stats.pour = {pool.came_in(), pool.gone(), counts.in_air, counts.heaped, counts.heap_awake != 0};
    stats.count = pool.used();
    stats.solver = SolverKind::kGpu;
    stats.device_seconds = pool.device_seconds();
    stats.times = {.solver = pool.device_seconds()};
  }

  [[nodiscard]] const Grid& density() const override { return no_grid_; }

  [[nodiscard]] std::uint64_t next_id() const override {
    const Counts counts = device_->call([this] { return parts_->pool.read_counts(); });
    return joined(counts.next_id, counts.id_wraps);
  }

  std::shared_ptr<const ParticleHandle> particles(Colouring colouring,
                                                  const ColourPicture* picture) override {
    const NearGrid near =
        pour_ ? pour_->grid_for_all() : NearGrid{{}, box_, 2 * (1 + kOtherSize) * scale_.largest_radius()};
    return device_->call([&] { return snapshots_.take(*parts_, colouring, picture, trails_, near); });
  }

  bool at_rest(float radii) override {
    if (at_rest_) return *at_rest_;
    const Counts now = device_->call([this] {
      parts_->run("population/measure_rest");
      return parts_->pool.read_counts();
    });
    return at_rest_.emplace(now.in_air == 0 && now.heap_awake == 0 && now.changing == 0 &&
                            to_float(now.moved) / 1024 <= radii * to_float(now.held + now.leaving));
  }

  [[nodiscard]] Fields read_fields() const override {
    return device_->call([this] { return parts_->fields.read(); });
  }

 private:
  void make_room(const Physics& physics, float count) {
    Pool& pool = parts_->pool;
    const float unseen = physics.dyes() ? kDyedUnseen : kPouredUnseen;
    const int poured = physics.pours() ? round_to_int(unseen * count) + kMostSpouts + kMostDunes : 0;
    // Without a pour, none is born while one that is leaving could be taken back.
    const int loose = physics.pours() ? 0 : pool.counts().in_air + pool.counts().heaped;
    room_needed_ = std::max(round_to_int(count) + loose, pool.used() + poured);
    if (room_needed_ <= pool.room()) return;
    const int room =
        std::max(room_needed_, physics.pours() ? round_to_int(kRoomGrowth * to_float(pool.room())) : 0);
    // The count eases up to the one that was asked for, and it is that one which has to fit.
    const std::size_t most = std::max(room, physics.particles);
    const std::size_t springs = physics.pours() || is_rough(physics) ? kSpringBytes : 0;
    require_buffer_size(most * std::max(springs, Snapshots::bytes_each(trails_)));
    pool.grow_to(room);
  }

  std::shared_ptr<Device> device_;
  glm::vec2 box_;
  std::shared_ptr<Parts> parts_;
  Snapshots snapshots_;
  std::optional<GpuPour> pour_;
  Physics physics_;
  GrainScale scale_;
  Grid no_grid_;
  int room_needed_;
  uint tick_;
  bool trails_ = false;
  std::optional<bool> at_rest_;  ///< Kept for the step, since to find it stalls.
};

}  // namespace
}  // namespace sandreel::gpu

namespace sandreel {

std::unique_ptr<Solver> make_gpu_solver(std::shared_ptr<Device> device, std::uint64_t seed) {
  return make_solver([device = std::move(device), seed](const SolverState& state, std::uint64_t next_id) {
    return std::make_unique<gpu::GpuBackend>(device, state, next_id, seed);
  });
}

}  // namespace sandreel
