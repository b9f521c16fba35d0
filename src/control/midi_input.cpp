#include "control/midi_input.hpp"

#include <RtMidi.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

/// Without the " 20:0" that ALSA adds, which may be another when the device is plugged in again.
std::string lasting_name(const std::string& port) {
  const std::size_t space = port.find_last_not_of("0123456789:");
  const bool numbered =
      space != std::string::npos && port[space] == ' ' && port.find(':', space) != std::string::npos;
  return numbered ? port.substr(0, space) : port;
}

/// The inputs of each MIDI system that answers. RtMidi by itself would take only one system.
class MidiPorts {
 public:
  struct Port {
    std::string name;
    RtMidiIn* system;
    unsigned number;
  };

  MidiPorts() {
    std::vector<RtMidi::Api> apis;
    RtMidi::getCompiledApi(apis);
    for (const RtMidi::Api api : apis) {
      try {
        systems_.push_back(std::make_unique<RtMidiIn>(api, "sandreel"));
      } catch (const RtMidiError&) {
        continue;  // as ALSA's does without its sequencer
      }
    }
  }

  /// Twins get a number, so that each can be named.
  [[nodiscard]] std::vector<Port> list() const {
    std::vector<Port> ports;
    for (const std::unique_ptr<RtMidiIn>& system : systems_) {
      for (unsigned number = 0, count = system->getPortCount(); number < count; ++number) {
        const std::string plain = lasting_name(system->getPortName(number));
        std::string name = plain;
        for (int twin = 2; std::ranges::count(ports, name, &Port::name) > 0; ++twin)
          name = fmt::format("{} ({})", plain, twin);
        if (!plain.empty()) ports.push_back({name, system.get(), number});
      }
    }
    return ports;
  }

 private:
  std::vector<std::unique_ptr<RtMidiIn>> systems_;
};

void receive_midi(double /*seconds*/, std::vector<unsigned char>* bytes, void* receiver) {
  auto& inbox = *static_cast<Inbox<MidiMessage>*>(receiver);
  try {
    if (const std::optional<MidiMessage> message = decode_midi(*bytes))
      inbox.push(message->control(), *message);
  } catch (const Error& problem) {
    inbox.refuse(problem.what());
  }
}

/// Returns false if the device has just gone, or another program holds it.
bool connect(const MidiPorts::Port& port, Inbox<MidiMessage>& inbox) {
  try {
    port.system->setCallback(receive_midi, &inbox);
    port.system->openPort(port.number, "in");
    return true;
  } catch (const RtMidiError&) {
    return false;
  }
}

}  // namespace

MidiInput::MidiInput(Inbox<MidiMessage>& inbox)
    : thread_(std::async(std::launch::async, [this, &inbox] { serve(inbox); })) {}

MidiInput::Devices MidiInput::devices() const {
  const std::scoped_lock lock(lock_);
  return devices_;
}

void MidiInput::serve(Inbox<MidiMessage>& inbox) {
  constexpr double kLookInterval = 1;  // seconds
  std::optional<MidiPorts> ports;
  std::string wanted;
  bool connected = false;
  while (true) {
    const bool asked = wishes_.wait(kLookInterval);
    if (wishes_.closed()) return;
    for (const std::optional<std::string>& wish : wishes_.pop_all()) {
      if (!wish) continue;
      wanted = *wish;
      connected = false;
      ports.reset();
    }
    if (!asked && wanted.empty()) continue;

    if (!ports) ports.emplace();
    const std::vector<MidiPorts::Port> present = ports->list();
    const auto port = std::ranges::find(present, wanted, &MidiPorts::Port::name);
    const bool tried = port != present.end();
    const bool was_connected = std::exchange(connected, tried && (connected || connect(*port, inbox)));
    Devices now{.connected = connected ? wanted : ""};
    for (const MidiPorts::Port& each : present) now.present.push_back(each.name);
    if (!connected && (was_connected || tried || wanted.empty())) ports.reset();
    const std::scoped_lock lock(lock_);
    devices_ = std::move(now);
  }
}

std::string find_midi_device(const std::string& part) {
  std::vector<std::string> all;
  std::vector<std::string> matching;
  const std::string wanted = lower_case(lasting_name(part));
  for (const MidiPorts ports; const MidiPorts::Port& port : ports.list()) {
    if (lower_case(port.name) == wanted) return port.name;
    all.push_back(port.name);
    if (lower_case(port.name).find(wanted) != std::string::npos) matching.push_back(port.name);
  }
  if (matching.size() == 1) return matching.front();
  if (all.empty()) throw Error(fmt::format("there is no MIDI device '{}', nor any other", part));
  if (matching.empty())
    throw Error(fmt::format("there is no MIDI device '{}', only '{}'", part, fmt::join(all, "', '")));
  throw Error(
      fmt::format("several MIDI devices have '{}' in their names: '{}'", part, fmt::join(matching, "', '")));
}

}  // namespace sandreel
