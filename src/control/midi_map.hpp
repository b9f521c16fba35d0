#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "control/midi_message.hpp"
#include "control/request.hpp"
#include "store/user_settings.hpp"

namespace sandreel {

/// What a control is tied to, as the settings keep it: "hold" for a knob, and "preset embers" for a pad.
inline std::string knob_target(const ParamSpec& spec) { return spec.name; }
std::string pad_target(const std::string& preset);

/// What each MIDI control does: as it was learned, or as the show's follows say.
class MidiMap {
 public:
  explicit MidiMap(Ties ties) : ties_(std::move(ties)) {}

  [[nodiscard]] const Ties& ties() const { return ties_; }
  /// The name of the control that is tied to it.
  [[nodiscard]] std::optional<std::string> control_of(const std::string& target) const;

  /// The next control that suits it will be tied to it, in place of any other. An empty one ends the wait.
  void learn(const std::string& target) { learning_ = target; }
  [[nodiscard]] const std::string& learning() const { return learning_; }
  void forget(const std::string& target);

  /// The ties that have changed since the last call, as `store_settings` takes them.
  Ties take_changes() { return std::exchange(changes_, {}); }

  /// A knob that the show follows does only that. Throws Error if the target is gone.
  std::optional<Request> request_for(const MidiMessage& message, const Follows& follows);

 private:
  Ties ties_;
  Ties changes_;
  std::string learning_;
  std::set<int> turned_up_;  ///< The knobs that are past half way. Many buttons send what a knob does.
};

}  // namespace sandreel
