#include "viewer/transport_control.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "support/numeric.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr double kMostSoundDelay = 10;  // seconds
constexpr double kShortestLoop = 0.1;

std::string mark(double time, PlayControls& controls) {
  if (controls.mark_b) {
    controls.mark_a = controls.mark_b = std::nullopt;
    return "The marks are cleared";
  }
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
  controls.volume = std::clamp(round_to_int(volume), 0, kLoudest);
  return fmt::format("Volume {}{}", controls.volume, controls.muted ? ", muted" : "");
}

std::string delay_sound(double seconds, PlayControls& controls) {
  const int milliseconds =
      round_to_int(1000 * std::clamp(controls.sound_delay + seconds, -kMostSoundDelay, kMostSoundDelay));
  controls.sound_delay = milliseconds / 1000.0;
  return fmt::format("Sound delay {} ms", milliseconds);
}

/// Frozen particles would go on showing the place that was left.
void seek(double time, Playback& playback) {
  playback.player().seek(time);
  playback.freeze(false);
}

/// Returns the echo, or nothing if the command is not about the controls.
std::optional<std::string> change(const Command& command, double time, PlayControls& controls) {
  switch (command.action) {
    case Action::kTogglePause: controls.paused = !controls.paused; return "";
    case Action::kToggleLoop: controls.loop = !controls.loop; return controls.loop ? "Loop on" : "Loop off";
    case Action::kToggleMute: controls.muted = !controls.muted; return controls.muted ? "Muted" : "Sound on";
    case Action::kScaleSpeed: return set_speed(controls.speed * command.value, controls);
    case Action::kSetSpeed: return set_speed(command.value, controls);
    case Action::kChangeVolume: return set_volume(controls.volume + command.value, controls);
    case Action::kSetVolume: return set_volume(command.value, controls);
    case Action::kDelaySound: return delay_sound(command.value, controls);
    case Action::kMark: return mark(time, controls);
    default: return std::nullopt;
  }
}

}  // namespace

bool control_transport(const Command& command, Playback& playback, Messages& messages) {
  const double time = playback.transport().time;
  std::optional<std::string> echo;
  playback.control([&](PlayControls& controls) { echo = change(command, time, controls); });
  if (echo) {
    if (!echo->empty()) messages.echo(*echo);
    return true;
  }
  switch (command.action) {
    case Action::kSeekTo: seek(command.value, playback); break;
    case Action::kSeekBy:
      seek(time + command.value, playback);
      messages.echo(format_time(playback.transport().time));
      break;
    case Action::kStepFrame:
      playback.pause();
      playback.player().step_frame(command.value > 0);
      messages.echo(format_moment(playback.transport().time) +
                    (playback.frozen() ? ", frozen: n moves the particles" : ""));
      break;
    case Action::kToggleFreeze: playback.freeze(!playback.frozen()); break;
    case Action::kSingleStep: playback.frozen() ? playback.single_step() : playback.freeze(true); break;
    default: return false;
  }
  return true;
}

}  // namespace sandreel
