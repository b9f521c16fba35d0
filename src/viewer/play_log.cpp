#include "viewer/play_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "viewer/viewer.hpp"

namespace sandreel {
namespace {

constexpr double kLateAfter = 0.025;  // media seconds

constexpr double kSmoothingSeconds = 0.3;  // each picture is first early and then late

}  // namespace

PlayLog::PlayLog(const PlayOptions& options) {
  if (options.stats) stats_.emplace(*options.stats, options.replaceable);
  if (options.dump) dump_.emplace(*options.dump, options.replaceable);
}

void PlayLog::tick(double wall, bool running) {
  if (running_) seconds_ += wall - wall_;
  wall_ = wall;
  running_ = running;
  while (!state_times_.empty() && state_times_.front() < wall - 1) state_times_.pop_front();
}

void PlayLog::shown(const Moment& moment, double wall) {
  const State& state = moment.state;
  if (!state.paused && !moment.same_as(on_screen_)) ++pictures_;
  if (!state.paused && state.snapshot != on_screen_.state.snapshot) {
    ++states_;
    state_times_.push_back(wall);
    particles_ += state.snapshot->stats.count;
    substeps_ += state.snapshot->stats.substeps;
    if (state.effort < 1) {
      ++shed_states_;
      shed_at_ = wall;
    }
    // One skip at full effort is normal after a seek, and does not mean a slow machine.
    if (state.skipped && state.effort < 1) skipped_at_ = wall;
  }
  on_screen_ = moment;
}

void PlayLog::frame_due(double time, bool decoded_late) {
  if (!on_screen_.state.snapshot) return;
  ++frames_;
  if (decoded_late || on_screen_.time() < time - kLateAfter) ++late_frames_;
  if (dump_) dump_->add(on_screen_.state.snapshot, on_screen_.progress);
}

Status::Health PlayLog::health() const {
  Status::Health health;
  health.states_per_second = count_of(state_times_);
  health.shedding = shedding();
  health.skipping = wall_ < skipped_at_ + 1;
  if (const Snapshot* snapshot = on_screen_.state.snapshot.get()) {
    health.particles = snapshot->stats.count;
    health.substeps = snapshot->stats.substeps;
    health.limits = snapshot->stats.limits;
    health.solver = snapshot->stats.solver;
  }
  return health;
}

bool PlayLog::drain() {
  if (dump_) dump_->close();
  return !dump_ || dump_->done();
}

void PlayLog::finish(std::string_view renderer) {
  if (stats_) write_stats(*stats_, renderer);
  if (dump_) dump_->finish();
}

void PlayLog::write_stats(OutputFile& file, std::string_view renderer) const {
  const auto per_second = [&](long count) { return static_cast<double>(count) / std::max(seconds_, 1e-3); };
  const auto mean = [&](double total) { return total / static_cast<double>(std::max(states_, 1L)); };
  constexpr std::string_view kFormat =
      R"({{"fps": {:.2f}, "pictures_per_second": {:.2f}, "frames": {}, "late_frames": {}, "shed_states": {}, )"
      R"("mean_particles": {:.0f}, "mean_substeps": {:.2f}, "seconds": {:.3f}, "renderer": "{}", "solver": "{}"}})"
      "\n";
  file.write(fmt::format(kFormat, per_second(states_), per_second(pictures_), frames_, late_frames_,
                         shed_states_, mean(particles_), mean(substeps_), seconds_, renderer,
                         name_of(health().solver)));
  file.commit();
}

void PlotHistory::tick(double wall, const Transport& transport, const Moment& on_screen) {
  const double passed = wall - std::exchange(ticked_at_, wall);
  const State& state = on_screen.state;
  if (!state.snapshot) return;
  const bool following = transport.running && !state.paused && state.epoch == transport.epoch;
  const double lateness = following ? (transport.time - on_screen.time()) / transport.controls.speed : 0;
  lateness_ = mix(lateness_, to_float(lateness), to_float(std::min(passed / kSmoothingSeconds, 1.0)));

  if (!state.snapshot->metrics) return points_.clear();
  if (wall < added_at_ + kPlotInterval || std::exchange(made_at_, state.made_at) == state.made_at) return;
  added_at_ = std::max(added_at_ + kPlotInterval, wall - kPlotInterval);
  if (count_of(points_) == kMaxPlotPoints) points_.pop_front();
  const StepStats& stats = state.snapshot->stats;
  points_.push_back(
      {*state.snapshot->metrics, stats.times, to_float(stats.count), stats.substeps, lateness_});
}

}  // namespace sandreel
