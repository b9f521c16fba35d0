#include "platform/udp_port.hpp"

#include <fmt/format.h>
#include <gio/gio.h>

#include <array>
#include <utility>

#include "platform/system.hpp"
#include "support/error.hpp"
#include "support/owned.hpp"

namespace sandreel {

struct UdpPort::Socket {
  Owned<GSocket, g_object_unref> handle;
  Owned<GCancellable, g_object_unref> stop{g_cancellable_new()};
  std::array<char, 65536> datagram{};  ///< None is longer.
  unsigned overflow = 0;
};

std::string Endpoint::name() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

UdpPort::UdpPort(const Endpoint& endpoint) : socket_(std::make_unique<Socket>()) {
  GError* problem = nullptr;
  const auto check = [&] {
    if (const Owned<GError, g_error_free> failure{problem})
      throw Error(fmt::format("cannot listen on {}: {}", endpoint.name(), failure->message));
  };
  const Owned<GResolver, g_object_unref> resolver(g_resolver_get_default());
  const Owned<GList, g_resolver_free_addresses> found(
      g_resolver_lookup_by_name(resolver.get(), endpoint.host.c_str(), nullptr, &problem));
  check();
  // Most senders know only IPv4, so that is taken if a name has both.
  const GList* chosen = found.get();
  while (chosen->next != nullptr &&
         g_inet_address_get_family(static_cast<GInetAddress*>(chosen->data)) != G_SOCKET_FAMILY_IPV4)
    chosen = chosen->next;
  const Owned<GSocketAddress, g_object_unref> address(g_inet_socket_address_new(
      static_cast<GInetAddress*>(chosen->data), static_cast<guint16>(endpoint.port)));
  socket_->handle.reset(g_socket_new(g_socket_address_get_family(address.get()), G_SOCKET_TYPE_DATAGRAM,
                                     G_SOCKET_PROTOCOL_UDP, &problem));
  check();
  g_socket_bind(socket_->handle.get(), address.get(), FALSE, &problem);
  check();
}

UdpPort::~UdpPort() = default;

Endpoint UdpPort::endpoint() const {
  const Owned<GSocketAddress, g_object_unref> bound(
      g_socket_get_local_address(socket_->handle.get(), nullptr));
  GInetSocketAddress* address = G_INET_SOCKET_ADDRESS(bound.get());
  const Owned<char, g_free> host(g_inet_address_to_string(g_inet_socket_address_get_address(address)));
  return {host.get(), g_inet_socket_address_get_port(address)};
}

std::optional<std::string_view> UdpPort::receive() {
  const gssize size = g_socket_receive(socket_->handle.get(), socket_->datagram.data(),
                                       socket_->datagram.size(), socket_->stop.get(), nullptr);
  if (size < 0) return std::nullopt;
  return std::string_view(socket_->datagram.data(), size);
}

long UdpPort::take_overflow() {
  const unsigned dropped = dropped_datagrams(g_socket_get_fd(socket_->handle.get()));
  return static_cast<long>(dropped - std::exchange(socket_->overflow, dropped));
}

void UdpPort::stop() { g_cancellable_cancel(socket_->stop.get()); }

}  // namespace sandreel
