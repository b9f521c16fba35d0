#include "viewer/transport_control.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <string>

#include "support/numeric.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr double kMaxSoundDelay = 10;  // seconds
constexpr double kJustHeard = 0.25;
constexpr const char* kOnlyAsItComes = "A stream or a camera plays only as it comes";

std::string clear_marks(PlayControls& controls) {
  controls.mark_a = controls.mark_b = std::nullopt;
  return "The marks are cleared";
}

std::string mark(double time, PlayControls& controls) {
  if (controls.mark_b) return clear_marks(controls);
  if (!controls.mark_a || std::abs(time - *controls.mark_a) < kShortestLoop) {
    controls.mark_a = time;
    return "Mark A at " + format_moment(time);
  }
  controls.mark_b = std::max(time, *controls.mark_a);
  controls.mark_a = std::min(time, *controls.mark_a);
  return fmt::format("Looping from {} to {}", format_moment(*controls.mark_a),
                     format_moment(*controls.mark_b));
}

std::string set_speed(double speed, PlayControls& controls) {
  controls.speed = std::abs(speed - 1) < 1e-6 ? 1 : std::clamp(speed, kSlowestSpeed, kFastestSpeed);
  return fmt::format("Speed {:.3g}×", controls.speed);
}

std::string set_volume(double volume, PlayControls& controls) {
  controls.volume = std::clamp(round_to_int(volume), 0, kMaxVolume);
  return fmt::format("Volume {}{}", controls.volume, controls.muted ? ", muted" : "");
}

std::string delay_sound(double seconds, PlayControls& controls) {
  const int milliseconds =
      round_to_int(1000 * std::clamp(controls.sound_delay + seconds, -kMaxSoundDelay, kMaxSoundDelay));
  controls.sound_delay = milliseconds / 1000.0;
  return fmt::format("Sound delay {} ms", milliseconds);
}

/// Frozen particles would keep showing the old time, so a seek unfreezes them.
void seek(double time, Playback& playback) {
  playback.seek(time);
  playback.freeze(false);
}

/// Returns the echo. While it plays, going back passes the beat that was just heard.
std::string step_beat(bool forwards, Playback& playback) {
  const std::shared_ptr<const Waveform> sound =
      playback.input().waveform ? playback.input().waveform->found() : nullptr;
  if (!sound) return "No beats are known";
  const Transport now = playback.transport();
  const double back = now.running ? kJustHeard : kSameTime;
  const auto later =
      std::ranges::upper_bound(sound->beats, forwards ? now.time + kSameTime : now.time - back);
  if (later == (forwards ? sound->beats.end() : sound->beats.begin())) return "There is no further beat";
  const double beat = forwards ? *later : *std::prev(later);
  seek(beat, playback);
  return "Beat at " + format_moment(beat);
}

/// Returns the echo, which may be empty.
std::string change(ControlAction action, double value, double time, PlayControls& controls) {
  switch (action) {
    case ControlAction::kTogglePause: controls.paused = !controls.paused; break;
    case ControlAction::kToggleLoop:
      controls.loop = !controls.loop;
      return controls.loop ? "Loop on" : "Loop off";
    case ControlAction::kToggleMute:
      controls.muted = !controls.muted;
      return controls.muted ? "Muted" : "Sound on";
    case ControlAction::kScaleSpeed: return set_speed(controls.speed * value, controls);
    case ControlAction::kSetSpeed: return set_speed(value, controls);
    case ControlAction::kChangeVolume: return set_volume(controls.volume + value, controls);
    case ControlAction::kSetVolume: return set_volume(value, controls);
    case ControlAction::kDelaySound: return delay_sound(value, controls);
    case ControlAction::kMark: return mark(time, controls);
    case ControlAction::kMarkStart:
      controls.mark_a = value;
      controls.mark_b.reset();
      break;
    case ControlAction::kMarkEnd:
      controls.mark_a = controls.mark_a.value_or(0);
      controls.mark_b = std::max(value, *controls.mark_a + kShortestLoop);
      break;
    case ControlAction::kClearMarks: return clear_marks(controls);
  }
  return "";
}

}  // namespace

void control_transport(ControlAction action, double value, Playback& playback, Messages& messages) {
  const bool stream = playback.source().info().stream;
  if (stream && (action == ControlAction::kScaleSpeed || action == ControlAction::kSetSpeed ||
                 action == ControlAction::kMark))
    return messages.echo(kOnlyAsItComes);
  if (stream && action == ControlAction::kTogglePause && playback.transport().ended)
    return messages.echo("The stream has ended");
  const double time = playback.transport().time;
  std::string echo;
  playback.control([&](PlayControls& controls) { echo = change(action, value, time, controls); });
  if (!echo.empty()) messages.echo(echo);
}

void control_transport(PlayAction action, double value, Playback& playback, Messages& messages) {
  if (playback.source().info().stream && action != PlayAction::kToggleFreeze &&
      action != PlayAction::kSingleStep)
    return messages.echo(kOnlyAsItComes);
  switch (action) {
    case PlayAction::kSeekTo: seek(value, playback); break;
    case PlayAction::kSeekBy:
      seek(playback.transport().time + value, playback);
      messages.echo(format_time(playback.transport().time));
      break;
    case PlayAction::kStepBeat: messages.echo(step_beat(value > 0, playback)); break;
    case PlayAction::kStepFrame:
      playback.step_frame(value > 0);
      messages.echo(format_moment(playback.transport().time) +
                    (playback.frozen() ? ", frozen: n moves the particles" : ""));
      break;
    case PlayAction::kToggleFreeze: playback.freeze(!playback.frozen()); break;
    case PlayAction::kSingleStep: playback.frozen() ? playback.single_step() : playback.freeze(true); break;
  }
}

}  // namespace sandreel
