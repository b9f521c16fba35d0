#pragma once

#include <optional>
#include <string>
#include <vector>

#include "control/midi_input.hpp"
#include "control/midi_map.hpp"
#include "control/osc.hpp"
#include "control/throttle.hpp"
#include "document/document.hpp"
#include "store/user_settings.hpp"
#include "support/messages.hpp"

namespace sandreel {

/// What the command line asks for.
struct ControllerOptions {
  std::optional<std::string> midi{};  ///< Part of a device's name.
  std::optional<Endpoint> osc{};
};

/// What the panel asks of the controllers. Each but the first has a text: a device, or a MidiMap's target.
enum class ControllerAction { kListDevices, kPickDevice, kLearn, kForget };

/// A window's MIDI device and OSC port, and the edits that they ask for.
class Controllers {
 public:
  /// Throws Error if the options name a device that is not there, or a port that cannot be had.
  Controllers(const ControllerOptions& options, const UserSettings& remembered, Messages& messages);

  void execute(ControllerAction action, const std::string& text);

  /// Call it often.
  std::vector<Edit> poll(const Document& document, double wall);

  /// The device that was picked and the ties that were learned since the last call, if any.
  std::optional<UserSettings> take_changes();

  /// Says how many messages were dropped, for a window that had no panel to show it.
  void report() const;

  [[nodiscard]] const std::string& wanted_device() const { return wanted_device_; }
  [[nodiscard]] const MidiInput::Devices& devices() const { return devices_; }
  [[nodiscard]] const std::optional<MidiMessage>& last_midi() const { return last_midi_; }
  [[nodiscard]] const MidiMap& midi_map() const { return midi_map_; }
  [[nodiscard]] const std::optional<Endpoint>& osc_endpoint() const { return osc_endpoint_; }
  [[nodiscard]] const Dropped& dropped() const { return dropped_; }

 private:
  void watch_device();
  void add_midi_requests(const Document& document, std::vector<Request>& requests);

  Messages& messages_;
  Inbox<MidiMessage> midi_inbox_;
  Inbox<Request> osc_inbox_;
  MidiInput midi_{midi_inbox_};
  std::optional<OscInput> osc_;
  std::optional<Endpoint> osc_endpoint_;

  std::string wanted_device_;
  std::optional<std::string> picked_device_;  ///< Until it is handed over to be stored.
  MidiInput::Devices devices_;
  std::optional<MidiMessage> last_midi_;
  MidiMap midi_map_;
  Throttle throttle_;
  Dropped dropped_;
  double polled_at_ = 0;
};

}  // namespace sandreel
