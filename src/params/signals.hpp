#pragma once

#include <array>

namespace sandreel {

/// What a number can follow in the sound.
enum class Signal { kLevel, kBass, kMiddle, kTreble, kBeat };
constexpr std::array kSignalNames{"level", "bass", "middle", "treble", "beat"};

/// In the order of Signal. Each is from 0 to 1.
using SignalValues = std::array<float, kSignalNames.size()>;

/// The envelopes of the signals at one time. By default, silence.
struct Signals {
  SignalValues quick{};  ///< They rise at once and die away, so a beat outlasts its step at any frame rate.
  SignalValues slow{};   ///< For the numbers that resize every grain.

  /// What they become in so many seconds of this sound.
  [[nodiscard]] Signals after(const SignalValues& heard, double seconds) const;
};

/// The same through one step.
struct StepSignals {
  Signals start;
  Signals end;

  /// `progress` runs from 0 to 1.
  [[nodiscard]] Signals at(float progress) const;
};

}  // namespace sandreel
