#pragma once

#include <RtMidi.h>
#include <fmt/format.h>
#include <jack/jack.h>
#include <unistd.h>

#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "kit/process.hpp"
#include "platform/udp_port.hpp"

namespace sandreel::test {

/// A private JACK server with no sound card. This process and its children use it.
class JackServer {
 public:
  JackServer() {
    setenv("JACK_DEFAULT_SERVER", name_.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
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

inline int free_udp_port() { return UdpPort({}).endpoint().port; }

/// `words` are the address, the types and the values.
inline void send_osc(int port, const Words& words) {
  output_of(Words{"oscsend", "127.0.0.1", std::to_string(port)} + words);
}

}  // namespace sandreel::test
