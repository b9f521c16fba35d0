#pragma once

#include <RtMidi.h>
#include <fmt/format.h>
#include <jack/jack.h>
#include <unistd.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "kit/process.hpp"

namespace sandreel::test {

/// A private JACK server with no sound card. This process and its children use it.
class JackServer {
 public:
  JackServer() {
    set_variable("JACK_DEFAULT_SERVER", name_);
    server_.emplace(Words{"jackd", "-r", "-t", "10000", "-n", name_, "-d", "dummy"});
    const auto answers = [] {
      jack_client_t* client = jack_client_open("probe", JackNoStartServer, nullptr);
      return client != nullptr && jack_client_close(client) == 0;
    };
    if (!eventually(answers)) throw std::runtime_error(server_->err());
  }

 private:
  std::string name_ = fmt::format("sandreel-test-{}", getpid());
  std::optional<Process> server_;
};

/// A MIDI device on that server, which is called "NAME:out".
class VirtualDevice {
 public:
  explicit VirtualDevice(const std::string& name) : out_(RtMidi::UNIX_JACK, name) {
    out_.openVirtualPort("out");
  }

  void send(const std::vector<unsigned char>& message) { out_.sendMessage(&message); }

 private:
  RtMidiOut out_;
};

}  // namespace sandreel::test
