#include "engine/worker.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <chrono>
#include <utility>

#include "media/stamp.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

// Wall seconds for which steps are done ahead of the clock: enough to absorb a slow step, and little
// enough for a slider to answer at once.
constexpr double kAhead = 0.1;
constexpr double kAheadOfHand = 0.03;
constexpr double kAsleep = 1;
constexpr double kMostBehind = 0.04;  // wall seconds, after which frames are skipped
constexpr double kPoll = 0.004;
constexpr double kLongestWait = 0.25;     // of a slider, or of quitting, for an enormous step to end
constexpr double kClockJump = 1;          // a clock this far behind the particles has been set back
constexpr std::size_t kMostWaiting = 32;  // states, in case the window stops taking them

bool at_rest(const Snapshot& snapshot) {
  double radii_moved = 0;
  for (const Particle& particle : snapshot.particles) {
    if (particle.opacity < 0.99F || particle.radius > 1.001F * particle.earlier_radius) return false;
    radii_moved += glm::distance(particle.position, particle.earlier_position) / particle.radius;
  }
  return radii_moved <= 0.003 * static_cast<double>(snapshot.particles.size());
}

}  // namespace

Worker::Worker(const Player& player, const Video& video, const Directions& directions, std::uint64_t seed)
    : player_(player),
      directions_(directions),
      single_steps_(directions.single_steps),
      engine_(directions.params, video.aspect, seed) {
  if (const std::optional<SoundSource> sound = video.sound()) engine_.listen_to(*sound);
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void Worker::direct(const Directions& directions) {
  const std::scoped_lock lock(lock_);
  new_directions_ = directions;
  changed_.notify_one();
}

std::vector<State> Worker::take_states() {
  const std::scoped_lock lock(lock_);
  if (failure_) std::rethrow_exception(failure_);
  std::vector<State> taken(states_.begin(), states_.end());
  states_.clear();
  return taken;
}

void Worker::run(const std::stop_token& stop) {
  stop_ = stop;
  try {
    while (!stop.stop_requested()) {
      const std::chrono::duration<double> wait(work());
      std::unique_lock lock(lock_);
      if (changed_.wait_for(lock, stop, wait, [this] { return new_directions_.has_value(); }))
        take_up(*std::exchange(new_directions_, std::nullopt));
    }
  } catch (...) {
    const std::scoped_lock lock(lock_);
    failure_ = std::current_exception();
  }
}

void Worker::take_up(const Directions& directions) {
  redress_ = redress_ || directions.params != directions_.params || directions.views != directions_.views ||
             directions.frozen != directions_.frozen;
  directions_ = directions;
  engine_.set_params(directions.params);
  engine_.set_hand(directions.hand);
  resting_on_.reset();
}

double Worker::work() {
  if (directions_.unseen) return kAsleep;
  const Transport transport = player_.transport();
  if (course_.course == 0 || transport.epoch != course_.epoch || transport.running == course_.held ||
      engine_.time() > transport.time + kClockJump) {
    course_ = {.snapshot = nullptr,
               .course = course_.course + 1,
               .epoch = transport.epoch,
               .held = !transport.running};
    engine_.set_time(transport.time);
    resting_on_.reset();
  }
  if (transport.running) return play(transport);
  return directions_.frozen && engine_.begun() ? stand_still(transport) : hold(transport);
}

double Worker::stand_still(const Transport& transport) {
  if (single_steps_ < directions_.single_steps) {
    const std::optional<Frame> shown =
        player_.frames_at(transport.epoch, engine_.time() + kSameTime).nearest();
    if (!shown) return kPoll;
    ++single_steps_;
    engine_.hold(*shown);
  } else if (!redress_) {
    return kAsleep;
  }
  State state = course_;
  state.frozen = true;
  publish(std::move(state));
  return 0;
}

Effort Worker::effort() {
  const double began = wall_time();
  return {governor_.effort(), [this, began] {
            if (wall_time() < began + kLongestWait) return false;
            const std::scoped_lock lock(lock_);
            return new_directions_.has_value() || stop_.stop_requested();
          }};
}

double Worker::play(const Transport& transport) {
  const double speed = transport.controls.speed;
  const double ahead = engine_.time() - transport.time;
  const double most_ahead = std::min((engine_.disturbed() ? kAheadOfHand : kAhead) * speed,
                                     kFrameLead - engine_.foresight() - 0.08);
  if (ahead > most_ahead) return std::min((ahead - most_ahead) / speed, 2 * kPoll);

  State state = course_;
  if (ahead < -kMostBehind * speed) {
    // Aim at the time that it will be when this step is done, as far as the frames reach.
    const double aim = transport.time + std::min(last_cost_ * speed, most_ahead);
    const std::optional<Frame> frame = player_.frames_at(transport.epoch, aim).shown;
    engine_.set_time(frame && frame->time > aim - 0.05 ? frame->time : aim);
    state.skipped = true;
  }
  const FramePair frames = player_.frames_at(transport.epoch, engine_.time() + kSameTime);
  const std::optional<Frame>& shown = frames.nearest();
  if (!shown) return kPoll;
  // The next frame is probably about to come. If it does not, the picture is held.
  if (!frames.next && engine_.time() < shown->time + 0.05 && ahead > -0.02 && !state.skipped) return kPoll;

  const double before = engine_.time();
  const double began = wall_time();
  state.effort = governor_.effort();
  const FramePair aim = player_.frames_at(transport.epoch, before + engine_.foresight() + kSameTime);
  const Frame from = aim.nearest().value_or(*shown);
  engine_.step(from, aim.next.value_or(from), frames.next ? frames.next->time : before + kReferenceSeconds,
               effort());
  publish(std::move(state));
  last_cost_ = wall_time() - began;
  governor_.observe(last_cost_, (engine_.time() - before) / speed,
                    (engine_.time() - transport.time) / speed - last_cost_);
  return 0;
}

double Worker::hold(const Transport& transport) {
  const std::optional<Frame> shown = player_.frames_at(transport.epoch, engine_.time() + kSameTime).nearest();
  const double now = wall_time();
  if (!shown || now < next_hold_) return kPoll;
  if (resting_on_ && shown->picture == *resting_on_) return 4 * kPoll;
  next_hold_ = std::max(next_hold_ + kReferenceSeconds, now);
  State state = course_;
  state.effort = governor_.effort();
  engine_.hold(*shown, effort());
  if (at_rest(*publish(state)) && !engine_.disturbed()) resting_on_ = shown->picture;
  // Nothing is late while time stands still, so only steps that are slow to the eye are shed.
  if (const double cost = wall_time() - now; cost > kLongestWait || state.effort < 1) {
    governor_.observe(cost, kReferenceSeconds, 0);
  }
  return 0;
}

std::shared_ptr<const Snapshot> Worker::publish(State state) {
  state.snapshot = std::make_shared<const Snapshot>(engine_.snapshot(directions_.views));
  redress_ = false;
  state.made_at = wall_time();
  const std::scoped_lock lock(lock_);
  if (states_.size() == kMostWaiting) states_.pop_front();
  return states_.emplace_back(std::move(state)).snapshot;
}

}  // namespace sandreel
