#include "viewer/playback.hpp"

#include <algorithm>
#include <utility>

#include "opengl/fence.hpp"
#include "params/transitions.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {

Playback::Playback(std::unique_ptr<Solver> solver, const Params& params)
    : settings_{params}, worker_(std::move(solver), params, wall_time) {
  worker_.start();
}

void Playback::open(Input input, const Params& params) {
  const Transitions first = transitions_at(params, input.range.start, input.range.start);
  const bool flows = input_.source && !input_.blank && !first.opening && !first.closing;
  if (input_.source) pause();  // the worker keeps the old source until its step is done
  input_ = std::move(input);
  send({params, settings_.views, false, false, settings_.shape});
  worker_.set_source(input_.source, flows ? Handover::kKeepParticles : Handover::kRestart);
  unwritten_.clear();
  playhead_.clear();
  has_states_ = false;
  first_shown_.reset();
  starting_ = true;
}

/// Starting libmpv again costs a break in the sound, so frames get finer only for a real gain.
void Playback::refine(const Physics& physics) {
  constexpr double kMinGain = 1.1;
  const Size size = frame_size(input_.video, physics);
  if (starting_ || source().info().stream || size.height < kMinGain * input_.size.height) return;
  const Transport now = source().transport();
  if (now.ended) return;
  Input finer = input_;
  finer.size = size;
  finer.source = make_source(finer.video, size, finer.range);
  if (finer.source->info().seekable) finer.source->seek(now.time);
  finer.source->control([&](PlayControls& controls) { controls = now.controls; });
  pause();
  input_ = std::move(finer);
  worker_.set_source(input_.source, Handover::kKeepParticles);
  unwritten_.clear();
  playhead_.clear();
}

Transport Playback::transport() const {
  Transport transport = source().transport();
  transport.controls.paused = transport.controls.paused && !starting_;
  transport.controls.loop = loops_;
  return transport;
}

void Playback::control(const ControlEdit& edit) {
  bool playing = false;
  source().control([&](PlayControls& controls) {
    controls.paused = controls.paused && !starting_;
    controls.loop = loops_;
    edit(controls);
    loops_ = controls.loop;
    controls.loop = loops_ && !input_.in_list;
    playing = !controls.paused || input_.blank;
    starting_ = starting_ && playing;
    controls.paused = !playing || starting_;
  });
  if (playing && frozen()) freeze(false);
}

void Playback::pause() {
  starting_ = input_.blank;
  source().control([](PlayControls& controls) { controls.paused = true; });
}

void Playback::seek(double time) const {
  if (source().info().seekable) source().seek(time);
}

void Playback::step_frame(bool forwards) {
  pause();
  const Transport now = source().transport();
  const auto [shown, next] = source().frames_at(now.epoch, now.time + 2e-3);
  const double interval = source().info().frame_interval;
  if (!forwards)
    return seek((shown && !input_.video.still ? std::min(shown->time, now.time + 2e-3) : now.time) -
                interval);
  seek(next ? next->time : now.time + interval);
}

void Playback::freeze(bool on) {
  if (on) pause();
  WorkerSettings settings = settings_;
  settings.frozen = on;
  send(settings);
}

void Playback::configure(const Params& params, const Views& views, FrameShape shape, bool hidden) {
  if (hidden != settings_.hidden) source().control([=](PlayControls& controls) { controls.hidden = hidden; });
  send({params, views, settings_.frozen, hidden, shape});
}

void Playback::send(const WorkerSettings& settings) {
  if (std::exchange(settings_, settings) != settings) worker_.set_settings(settings);
}

const Moment& Playback::advance(const DisplayTiming& timing) {
  return advance(timing, [](const State& state) {
    const DeviceParticles* particles = state.snapshot->handle->on_device();
    return particles != nullptr && !particles->buffer->written();
  });
}

const Moment& Playback::advance_unseen(const DisplayTiming& timing) {
  return advance(timing, [](const State& /*state*/) { return false; });
}

const Moment& Playback::advance(const DisplayTiming& timing, bool (*is_unwritten)(const State&)) {
  if (starting_ && !input_.blank && first_shown_ && timing.wall > *first_shown_ + kLiveFormingSeconds) {
    starting_ = false;
    source().control([](PlayControls& controls) { controls.paused = false; });
  }
  std::ranges::move(worker_.take_states(), std::back_inserter(unwritten_));
  const auto first_unwritten = std::ranges::find_if(unwritten_, is_unwritten);
  std::vector<State> states(unwritten_.begin(), first_unwritten);
  unwritten_.erase(unwritten_.begin(), first_unwritten);
  has_states_ = has_states_ || !states.empty();
  new_costs_.clear();
  for (const State& state : states) {
    const double seconds = state.snapshot->time - state.snapshot->start_time;
    if (!state.paused && seconds > 0)
      new_costs_.push_back({seconds, state.full_cost / seconds, state.effort < 1, state.snapshot->stats.count,
                            state.snapshot->stats.solver});
  }
  playhead_.add(std::move(states));
  return playhead_.advance(source().transport(), timing);
}

void Playback::shown(double wall) {
  if (has_states_ || settings_.hidden) first_shown_ = first_shown_.value_or(wall);
}

}  // namespace sandreel
