#include "engine/worker.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "dem/stepping.hpp"

namespace sandreel {
namespace {

// Wall seconds for which steps are done ahead of the clock: enough to absorb a slow step, and little
// enough for a slider to answer at once.
constexpr double kAhead = 0.1;
constexpr double kAheadOfLiveInput = 0.03;  // a tool, or a microphone
constexpr double kLeadMargin = 0.08;        // media seconds of a source's lead that are left for late frames
constexpr double kAsleep = 1;
constexpr double kMaxBehind = 0.04;  // wall seconds, after which frames are skipped
constexpr double kPoll = 0.004;
constexpr double kLongestWait = 0.25;    // that a request waits for a very long step
constexpr double kClockJump = 1;         // a clock this far behind the particles has been set back
constexpr double kMaxQueuedStates = 32;  // in case the window stops taking them
constexpr int kStrikeSlowing = 8;        // or a ball's wave would cross the loupe in one step

}  // namespace

Worker::Worker(std::unique_ptr<Solver> solver, const Params& params, Clock clock)
    : clock_(std::move(clock)), settings_{params}, scheduler_(params), engine_(std::move(solver), [this] {
        return interrupted();
      }) {}

void Worker::start() {
  assert(!thread_.valid());
  thread_ = std::async(std::launch::async, [this] {
    while (!requests_.closed()) requests_.wait(work());
  });
}

void Worker::set_source(std::shared_ptr<LiveSource> source, Handover handover) {
  assert(source != nullptr);
  ++sources_sent_;
  requests_.push(NewSource{std::move(source), handover});
}

std::vector<State> Worker::take_states() {
  if (ready(thread_)) thread_.get();
  std::vector<State> states = states_.pop_all();
  std::erase_if(states, [this](const State& state) { return state.source != sources_sent_; });
  return states;
}

void Worker::apply(const NewSource& request) {
  source_ = request.source;
  scheduler_.set_source(*source_, request.handover);
  ++sources_received_;
  new_source_ = true;
}

void Worker::apply(const WorkerSettings& settings) {
  dirty_ = dirty_ || settings != settings_;
  settings_ = settings;
  scheduler_.set_params(settings.params);
  scheduler_.set_shape(settings.shape);
  if (!settings.frozen) single_steps_ = 0;
}

void Worker::apply(ToolEvent event) {
  // Frozen particles feel only the last blast and ball, and the tool as it is held when they next move.
  if (settings_.frozen)
    scheduler_.drop_tool_events([&](const ToolEvent& old) {
      return acts_once(old.tool) ? old.tool == event.tool : !acts_once(event.tool);
    });
  event.time = scheduler_.time();
  scheduler_.add_tool_event(event);
}

void Worker::apply(SingleStep /*request*/) { ++single_steps_; }

double Worker::work() {
  for (const auto& request : requests_.pop_all()) {
    std::visit([this](const auto& each) { apply(each); }, request);
    resting_on_.reset();
  }
  if (!source_ || settings_.hidden) return kAsleep;
  const Transport transport = source_->transport();
  if (current_.source != sources_received_ || transport.epoch != current_.epoch ||
      transport.running == current_.paused || scheduler_.time() > transport.time + kClockJump) {
    ++current_.generation;
    current_.source = sources_received_;
    current_.epoch = transport.epoch;
    current_.paused = !transport.running;
    scheduler_.jump_to(transport.time, transport.epoch, transport.controls.mark_a);
    resting_on_.reset();
  }
  if (transport.running) return work_playing(transport);
  return settings_.frozen && !new_source_ ? work_frozen() : work_paused();
}

double Worker::work_playing(const Transport& transport) {
  const double speed = transport.controls.speed;
  const double ahead = scheduler_.time() - transport.time;
  const bool tool_in_use = engine_.stats().tools_active || scheduler_.has_tool_events();
  const double lead = transport.live ? 0 : source_->info().lead;
  const double max_ahead =
      std::clamp(lead - scheduler_.frame_lookahead() - kLeadMargin, 0.0,
                 (tool_in_use || source_->info().listens ? kAheadOfLiveInput : kAhead) * speed);
  if (ahead > max_ahead) return std::min((ahead - max_ahead) / speed, 2 * kPoll);

  State state = current_;
  if (ahead < -kMaxBehind * speed) {
    // Skip to the time that it will be when this step is done, as far as the frames reach.
    const double time = transport.time + std::min(last_cost_ * speed, max_ahead);
    const std::optional<Frame> frame = source_->frames_at(transport.epoch, time).shown;
    scheduler_.jump_to(frame && frame->time > time - 0.05 ? frame->time : time, transport.epoch);
    state.skipped = true;
  }
  const FramePair frames = scheduler_.frames();
  // The next frame is probably about to come. If it does not, the picture is held.
  if (frames.shown && !frames.next && scheduler_.time() < frames.shown->time + 0.05 && ahead > -0.02 &&
      !state.skipped && !transport.live)
    return kPoll;

  const double began = clock_();
  state.effort = governor_.effort();
  const std::optional<StepInput> input = scheduler_.next_step(state.effort);
  if (!input) return kPoll;
  step(*input);
  publish(std::move(state));
  last_cost_ = std::max<double>(clock_() - began, engine_.stats().device_seconds);
  governor_.observe(last_cost_, (input->end_time - input->start_time) / speed,
                    (input->end_time - transport.time) / speed - last_cost_);
  return 0;
}

double Worker::work_paused() {
  const double now = clock_();
  if (now < next_paused_step_) return kPoll;
  if (resting_on_ && scheduler_.frames().shown.value_or(Frame{}).picture == *resting_on_) return 4 * kPoll;
  std::optional<StepInput> input = scheduler_.paused_step(governor_.effort());
  if (!input) return kPoll;
  next_paused_step_ = std::max(next_paused_step_ + kReferenceSeconds, now);
  State state = current_;
  state.effort = input->effort;
  if (const std::optional<DroppedBall>& ball = engine_.stats().ball; ball && ball->striking)
    input->seconds = slow_step_seconds(input->params, kStrikeSlowing);
  step(*input);
  publish(std::move(state));
  if (engine_.at_rest()) resting_on_ = input->to.picture;
  // Nothing is late while paused, so work is shed only if steps are visibly slow.
  if (const double cost = clock_() - now; cost > kLongestWait || input->effort < 1)
    governor_.observe(cost, kReferenceSeconds, 0);
  return 0;
}

double Worker::work_frozen() {
  if (single_steps_ > 0) {
    const std::optional<StepInput> input = scheduler_.paused_step();
    if (!input) return kPoll;
    --single_steps_;
    step(*input);
  } else if (!dirty_) {
    return kAsleep;
  }
  State state = current_;
  state.frozen = true;
  publish(std::move(state));
  return 0;
}

void Worker::step(const StepInput& input) {
  step_began_ = clock_();
  engine_.step(input);
  new_source_ = false;
}

/// A single step is always finished, unless the worker is ending.
bool Worker::interrupted() {
  if (clock_() < step_began_ + kLongestWait) return false;
  return settings_.frozen && !new_source_ ? requests_.closed() : requests_.wait(0);
}

void Worker::publish(State state) {
  state.snapshot = std::make_shared<const Snapshot>(engine_.snapshot(scheduler_.params(), settings_.views));
  state.made_at = clock_();
  if (!state.paused)
    state.full_cost =
        std::max<double>(state.made_at - step_began_, engine_.stats().device_seconds) * governor_.savings();
  dirty_ = false;
  states_.drop_oldest_while_full();
  states_.push(std::move(state), 1 / kMaxQueuedStates);
}

}  // namespace sandreel
