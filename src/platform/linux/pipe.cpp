#include "platform/pipe.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <utility>

namespace sandreel {

struct Pipe::State {
  Descriptor end;
  /// Bytes that it takes without blocking, once it is ready. Other programs share an inherited descriptor, so
  /// that is left blocking.
  std::size_t max_write = (static_cast<unsigned>(fcntl(end.number(), F_GETFL)) & O_NONBLOCK) != 0 ||
                                  status_of(end.number()).kind == FileKind::kRegular
                              ? SSIZE_MAX
                              : PIPE_BUF;

  template <typename Call>
  [[nodiscard]] std::int64_t when_ready(short event, int wait_ms, const Call& call) const {
    pollfd wanted{end.number(), event, 0};
    const bool ready = poll(&wanted, 1, wait_ms) > 0;
    const std::int64_t count = ready ? call(end.number()) : -1;
    if (count < 0 && (!ready || errno == EINTR)) errno = EAGAIN;
    return count;
  }
};

Pipe::Pipe(Descriptor end) : state_(std::make_shared<State>(State{std::move(end)})) {}
Pipe::~Pipe() = default;

// A named pipe that has had no writer yet reads as ended, but does not poll as ready.
std::int64_t Pipe::read(std::span<char> into, int wait_ms) {
  return state_->when_ready(POLLIN, wait_ms, [&](int end) { return ::read(end, into.data(), into.size()); });
}

std::int64_t Pipe::write(std::span<const char> bytes, int wait_ms) {
  const std::size_t count = std::min(bytes.size(), state_->max_write);
  return state_->when_ready(POLLOUT, wait_ms, [&](int end) { return ::write(end, bytes.data(), count); });
}

}  // namespace sandreel
