#include "engine/scheduler.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "dem/stepping.hpp"
#include "engine/closing.hpp"
#include "engine/opening.hpp"
#include "field/demand.hpp"
#include "params/show.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {
constexpr double kLongestStep = 1.0 / 23;  // so that a film of 24 frames a second takes one step for each
constexpr double kLongestSkip = 0.5;       // a longer one, or a seek, ends a stroke that was cued
constexpr double kLongestFade = 0.1;       // a picture that is shown for longer is held, and then fades
}  // namespace

void Scheduler::set_source(Source& source, Handover handover) {
  source_ = &source;
  new_source_ = true;
  if (handover == Handover::kKeepParticles) return;
  restart_ = true;
  tool_events_.clear();
  signals_ = {};
  first_time_.reset();
}

void Scheduler::set_params(const Params& show) {
  if (show.cues != show_.cues || show.follows != show_.follows || show.pan_y != show_.pan_y) {
    const auto [least, most] = range_in(show, "pan_y");
    pans_ = {least, most};
  }
  if (cue_holds_tool_ && show.cues != show_.cues && stroke_at(show.cues, tools_cued_until_) == nullptr)
    release_cued_tool();
  show_ = show;
  params_ = params_at(show_, time_, signals_);
}

void Scheduler::add_tool_event(const ToolEvent& event) {
  assert(tool_events_.empty() || tool_events_.back().time <= event.time);
  tool_events_.push_back(event);
}

void Scheduler::release_cued_tool() {
  if (std::exchange(cue_holds_tool_, false))
    tool_events_.insert(tool_events_.begin(), {.time = -kLongestSkip});
}

void Scheduler::seek_show(double time, bool new_epoch, std::optional<double> loop_start) {
  release_cued_tool();
  tools_cued_until_ = time;
  opening_time_ = first_time_ ? 0 : time;
  if (!first_time_) return;
  for (const double start : {*first_time_, loop_start.value_or(0)}) {
    if (start < time + kLongestFade) opening_time_ = std::max(opening_time_, std::min(start, time));
  }
  const Transitions there = transitions_at(show_, time, opening_time_);
  const bool far = std::abs(time - time_) > kLongestSkip;
  if (there.closed()) {
    restart_ = restart_ || far;
  } else if (there.opening) {
    restart_ = restart_ ||
               (there.opening.seconds < kLongestFade ? far || time < time_ - kSameTime : far && new_epoch);
  }
}

void Scheduler::jump_to(double time, std::uint32_t epoch, std::optional<double> loop_start) {
  // What was due stays due: a jump back must not put off the release of a tool.
  for (ToolEvent& event : tool_events_) {
    if (event.time <= time_) event.time = std::min(event.time, time);
  }
  if (epoch != epoch_ || std::abs(time - time_) > kLongestSkip || !first_time_)
    seek_show(time, epoch != epoch_, loop_start);
  time_ = time;
  epoch_ = epoch;
  params_ = params_at(show_, time_, signals_);
}

FramePair Scheduler::frames_at(double time) const {
  assert(source_ != nullptr);
  return source_->frames_at(epoch_, time + kSameTime);
}

double Scheduler::frame_lookahead() const {
  return std::clamp(params_.lookahead - kReferenceSeconds, 0.0, source_->info().lead);
}

/// They are picked at fixed times, so that each step picks the same ones.
std::vector<Frame> Scheduler::coming_frames(const Frame& first, double time) const {
  const double last = time + kLongestPourLead + kLongestStep + kReferenceSeconds;
  std::vector<Frame> frames{first};
  for (double tick = std::ceil(time / kReferenceSeconds); tick * kReferenceSeconds < last + kReferenceSeconds;
       ++tick) {
    const std::optional<Frame> frame = frames_at(tick * kReferenceSeconds).shown;
    if (frame && frame->time > frames.back().time) frames.push_back(*frame);
  }
  return frames;
}

StepInput Scheduler::advance_to(double time, float effort) {
  assert(time >= time_ && effort > 0 && effort <= 1);
  StepInput input;
  input.start_time = std::exchange(time_, time);
  input.end_time = time;
  input.aspect = source_->info().aspect;
  input.restart = std::exchange(restart_, false);
  input.new_source = std::exchange(new_source_, false);
  input.shape = shape_;
  input.shape.pans = pans_;
  first_time_ = first_time_.value_or(input.start_time);
  listen(input);
  input.params = params_ = params_at(show_, time, signals_);
  input.fills_frame = params_.pours();
  input.transitions = transitions_at(show_, time, opening_time_);
  input.blending = static_cast<const Physics&>(params_) != settled_at(show_, time);
  static_cast<Physics&>(input.params) = closing_physics(
      dropped(opening_physics(params_, input.transitions.opening)), input.transitions.closing);
  input.effort = effort;
  const auto later = std::ranges::upper_bound(tool_events_, time, {}, &ToolEvent::time);
  input.tool_events.assign(tool_events_.begin(), later);
  tool_events_.erase(tool_events_.begin(), later);
  add_cued_tools(input);
  source_->release_before(time);
  return input;
}

void Scheduler::listen(StepInput& input) {
  input.signals.start = signals_;
  if (input.end_time > input.start_time) {
    const bool needed = follows_sound(show_.follows) || params_at(show_, input.end_time).beat > 0;
    const SoundLevels heard = needed ? source_->sound(input.start_time, input.end_time) : SoundLevels{};
    input.beat = heard.beat;
    signals_ = signals_.after({heard.level, heard.bass, heard.middle, heard.treble, heard.beat},
                              input.end_time - input.start_time);
  }
  input.signals.end = signals_;
}

void Scheduler::add_cued_tools(StepInput& input) {
  for (const Cue& cue : show_.cues.between(tools_cued_until_, input.end_time)) {
    if (!show_.cues.plays_tool(cue)) continue;
    input.tool_events.emplace_back(*cue.tool).time = cue.at;
    if (is_stroke(cue)) cue_holds_tool_ = cue.tool->tool != Tool::kNone;
  }
  tools_cued_until_ = std::max(tools_cued_until_, input.end_time);
}

std::optional<StepInput> Scheduler::next_step(float effort, double limit) {
  assert(limit > time_);
  const FramePair now = frames();
  const FramePair ahead = frames_at(time_ + frame_lookahead());
  // A seek on another thread can take the frames away between the two calls.
  if ((!now.shown && !now.next) || (!ahead.shown && !ahead.next)) return std::nullopt;
  if (now.next && now.next->time < limit - kSameTime) limit = now.next->time;
  if (std::isinf(limit)) limit = time_ + kReferenceSeconds;
  const double steps = std::ceil((limit - time_) / kLongestStep);
  const double origin = time_ + frame_lookahead();
  std::vector<Frame> coming =
      params_.pours() ? coming_frames(ahead.shown.value_or(Frame{}), origin) : std::vector<Frame>{};
  StepInput input = advance_to(steps > 1 ? time_ + (limit - time_) / steps : limit, effort);
  input.seconds = to_float(std::max(input.end_time - input.start_time, kSameTime));

  input.coming = std::move(coming);
  input.coming_origin = origin;
  input.from = ahead.shown.value_or(Frame{});
  const Frame next = ahead.next.value_or(input.from);
  const double fade = std::clamp(next.time - input.from.time, kSameTime, kLongestFade);
  const auto blend_at = [&](double time) {
    return to_float(std::clamp(1 - (next.time - frame_lookahead() - time) / fade, 0.0, 1.0));
  };
  input.blend_start = blend_at(input.start_time);
  input.blend_end = blend_at(input.end_time);
  input.to = input.blend_end > 0 ? next : input.from;
  return input;
}

std::optional<StepInput> Scheduler::paused_step(float effort) {
  const FramePair now = frames();
  if (!now.shown && !now.next) return std::nullopt;
  StepInput input = advance_to(time_, effort);
  input.seconds = to_float(kReferenceSeconds);
  input.from = input.to = now.shown.value_or(Frame{});
  return input;
}

int Scheduler::forming_steps() const {
  constexpr float kResponses = 12;  // of the wind, or of a grain's swelling
  constexpr int kMostSteps = 45;
  const Transitions now = transitions_at(show_, time_, opening_time_);
  const Physics physics = opening_physics(params_, now.opening);
  if (now.closed() || (physics.pouring_in && now.opening.seconds == 0)) return 1;
  if (physics.pours() || params_.pours()) return kMostSteps;
  return std::clamp(
      round_to_int(kResponses * std::max(physics.wind_response, physics.swell_time / 4) / kReferenceSeconds),
      10, kMostSteps);
}

}  // namespace sandreel
