#include "control/controllers.hpp"

#include <fmt/format.h>

#include <utility>

#include "support/error.hpp"

namespace sandreel {

Controllers::Controllers(const ControllerOptions& options, const UserSettings& remembered, Messages& messages)
    : messages_(messages),
      wanted_device_(options.midi ? find_midi_device(*options.midi) : remembered.midi_device.value_or("")),
      midi_map_(remembered.ties) {
  if (!wanted_device_.empty()) midi_.listen_to(wanted_device_);
  if (!options.osc) return;
  osc_endpoint_ = osc_.emplace(*options.osc, osc_inbox_).endpoint();
  messages_.info("listening for OSC on " + osc_endpoint_->name());
}

void Controllers::execute(ControllerAction action, const std::string& text) {
  switch (action) {
    case ControllerAction::kListDevices: return midi_.look();
    case ControllerAction::kPickDevice:
      picked_device_ = wanted_device_ = text;
      last_midi_.reset();
      return midi_.listen_to(text);
    case ControllerAction::kLearn: return midi_map_.learn(text);
    case ControllerAction::kForget: return midi_map_.forget(text);
  }
}

void Controllers::watch_device() {
  const std::string before = std::exchange(devices_, midi_.devices()).connected;
  if (devices_.connected == before) return;
  if (!devices_.connected.empty()) {
    messages_.info("listening to the MIDI device " + devices_.connected);
  } else if (before == wanted_device_) {
    messages_.error(fmt::format("the MIDI device {} is gone; it will be used again when it is back", before));
  }
}

void Controllers::add_midi_requests(const Document& document, std::vector<Request>& requests) {
  const std::vector<MidiMessage> heard = midi_inbox_.take(dropped_);
  if (heard.empty()) return;
  last_midi_ = heard.back();
  const Follows follows = document.show().follows;
  for (const MidiMessage& message : heard) {
    try {
      if (std::optional<Request> request = midi_map_.request_for(message, follows))
        requests.push_back(std::move(*request));
    } catch (const Error& problem) {
      dropped_.add({1, problem.what()});
    }
  }
}

std::vector<Edit> Controllers::poll(const Document& document, double wall) {
  constexpr double kPollInterval = 0.01;  // seconds
  if (wall < polled_at_ + kPollInterval) return {};
  polled_at_ = wall;
  watch_device();
  std::vector<Request> requests = osc_inbox_.take(dropped_);
  if (osc_) dropped_.add({osc_->take_overflow(), kFloodCause});
  add_midi_requests(document, requests);
  std::vector<Edit> edits = throttle_.edits_for(requests, wall, dropped_);
  if (dropped_.count > 0)
    messages_.warn_once("controllers", "a controller's message was dropped: " + dropped_.cause);
  return edits;
}

std::optional<UserSettings> Controllers::take_changes() {
  UserSettings changes{.midi_device = std::exchange(picked_device_, std::nullopt),
                       .ties = midi_map_.take_changes()};
  if (!changes.midi_device && changes.ties.empty()) return std::nullopt;
  return changes;
}

void Controllers::report() const {
  if (dropped_.count > 1)
    print_message(fmt::format("{} messages from controllers were dropped; the last: {}", dropped_.count,
                              dropped_.cause));
}

}  // namespace sandreel
