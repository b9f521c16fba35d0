#pragma once

#include <future>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "control/inbox.hpp"
#include "control/midi_message.hpp"
#include "support/channel.hpp"

namespace sandreel {

/// Listens to one MIDI device, of any MIDI system, and takes it up again if it is unplugged and comes back.
/// All but the constructor return at once: a thread of its own deals with the drivers.
class MidiInput {
 public:
  struct Devices {
    std::vector<std::string> present{};
    std::string connected{};  ///< Or empty.
  };

  /// It touches no MIDI system until it is asked for a device or for the list.
  explicit MidiInput(Inbox<MidiMessage>& inbox);
  MidiInput(const MidiInput&) = delete;
  MidiInput& operator=(const MidiInput&) = delete;
  ~MidiInput() { wishes_.close(); }

  /// By its whole name; an empty one is none. It need not be there yet.
  void listen_to(const std::string& name) { wishes_.push(name); }

  /// Brings `devices` up to date soon.
  void look() { wishes_.push(std::nullopt); }

  [[nodiscard]] Devices devices() const;

 private:
  void serve(Inbox<MidiMessage>& inbox);

  Channel<std::optional<std::string>> wishes_;
  mutable std::mutex lock_;
  Devices devices_;
  std::future<void> thread_;
};

/// The whole name of the one device that has this in its name, in any letter case. Throws Error, with the
/// names that there are.
std::string find_midi_device(const std::string& part);

}  // namespace sandreel
