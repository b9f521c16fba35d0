#pragma once

#include <optional>
#include <span>
#include <string>

namespace sandreel {

/// A knob that is turned, or a pad that is struck.
struct MidiMessage {
  enum class Kind { kControlChange, kPitchBend, kNote, kProgram };

  Kind kind = Kind::kControlChange;
  int channel = 1;  ///< From 1 to 16.
  int number = 0;
  double amount = 1;  ///< How far a knob is turned, from 0 to 1.

  [[nodiscard]] bool from_knob() const { return kind == Kind::kControlChange || kind == Kind::kPitchBend; }

  /// These two tell one control from all others. The name is as "cc 7, channel 1", and settings keep it.
  [[nodiscard]] int control() const;
  [[nodiscard]] std::string control_name() const;
};

/// Nothing for the kinds that control nothing here, such as a note's end or the clock. Throws Error for one
/// that is malformed.
std::optional<MidiMessage> decode_midi(std::span<const unsigned char> bytes);

}  // namespace sandreel
