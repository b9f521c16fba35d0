#pragma once

#include <future>
#include <string_view>

#include "control/inbox.hpp"
#include "control/request.hpp"
#include "platform/udp_port.hpp"

namespace sandreel {

/// Puts the requests of an OSC message, or of a bundle of them, in the inbox, and refuses there what is
/// wrong.
void read_osc(std::string_view packet, Inbox<Request>& inbox);

/// Receives OSC on a thread of its own. The socket is not liblo's, which can only listen on every address.
class OscInput {
 public:
  /// Throws Error.
  OscInput(const Endpoint& endpoint, Inbox<Request>& inbox);
  OscInput(const OscInput&) = delete;
  OscInput& operator=(const OscInput&) = delete;
  ~OscInput() { port_.stop(); }

  [[nodiscard]] Endpoint endpoint() const { return port_.endpoint(); }
  /// The packets that came too fast even to be read, since the last call.
  long take_overflow() { return port_.take_overflow(); }

 private:
  UdpPort port_;
  std::future<void> thread_;
};

}  // namespace sandreel
