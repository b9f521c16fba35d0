#include "control/midi_message.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "params/follow.hpp"
#include "support/error.hpp"

namespace sandreel {
namespace {

constexpr int kMidiChannels = 16;
constexpr int kMidiValues = kMidiMax + 1;

}  // namespace

int MidiMessage::control() const {
  return (static_cast<int>(kind) * kMidiChannels + channel - 1) * kMidiValues + number;
}

std::string MidiMessage::control_name() const {
  constexpr std::array kKindNames{"cc", "pitch bend", "note", "program"};
  return fmt::format("{}{}, channel {}", kKindNames.at(static_cast<std::size_t>(kind)),
                     kind == Kind::kPitchBend ? "" : fmt::format(" {}", number), channel);
}

std::optional<MidiMessage> decode_midi(std::span<const unsigned char> bytes) {
  constexpr const char* kMalformed = "it is not MIDI";
  // The upper four bits of the first byte.
  constexpr int kNoteOn = 0x9;
  constexpr int kControlChange = 0xB;
  constexpr int kProgramChange = 0xC;
  constexpr int kPitchBend = 0xE;
  if (bytes.empty() || bytes[0] <= kMidiMax) throw Error(kMalformed);
  const int status = bytes[0] / kMidiChannels;
  const int channel = bytes[0] % kMidiChannels + 1;
  if (status != kNoteOn && status != kControlChange && status != kProgramChange && status != kPitchBend)
    return std::nullopt;
  const std::span<const unsigned char> data = bytes.subspan(1);
  if (data.size() != (status == kProgramChange ? 1U : 2U) || std::ranges::max(data) > kMidiMax)
    throw Error(kMalformed);

  using Kind = MidiMessage::Kind;
  switch (status) {
    case kProgramChange: return MidiMessage{Kind::kProgram, channel, data[0]};
    case kControlChange:
      return MidiMessage{Kind::kControlChange, channel, data[0], data[1] / double{kMidiMax}};
    case kPitchBend:
      return MidiMessage{Kind::kPitchBend, channel, 0,
                         (data[1] * kMidiValues + data[0]) / (kMidiValues * kMidiValues - 1.0)};
    default:  // with no velocity, it is the note's end
      return data[1] > 0 ? std::optional(MidiMessage{Kind::kNote, channel, data[0]}) : std::nullopt;
  }
}

}  // namespace sandreel
