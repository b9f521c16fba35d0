#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace sandreel {

/// Where to listen.
struct Endpoint {
  std::string host = "127.0.0.1";
  int port = 0;  ///< 0 takes any that is free.

  /// As "127.0.0.1:9000" or "[::1]:9000".
  [[nodiscard]] std::string name() const;
};

/// Receives datagrams on one address, and never sends any.
class UdpPort {
 public:
  /// Throws Error.
  explicit UdpPort(const Endpoint& endpoint);
  ~UdpPort();

  /// The address and the port that it has.
  [[nodiscard]] Endpoint endpoint() const;

  /// Waits for the next one, which is valid until the next call. Returns nothing once it is stopped.
  std::optional<std::string_view> receive();

  // These two may be called while another thread waits.

  /// The datagrams that the system has had no room for since the last call. Only Linux tells.
  long take_overflow();
  void stop();

 private:
  struct Socket;
  std::unique_ptr<Socket> socket_;
};

}  // namespace sandreel
