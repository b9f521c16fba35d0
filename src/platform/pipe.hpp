#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "platform/files.hpp"

namespace sandreel {

/// One end of a pipe, a terminal or a device, for which a caller never waits longer than it chooses. A call
/// returns the number of bytes, or -1 with errno set. After EAGAIN, a write must be given the same bytes
/// again.
class Pipe {
 public:
  explicit Pipe(Descriptor end);
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe();

  /// Gives 0 at the end.
  std::int64_t read(std::span<char> into, int wait_ms);
  std::int64_t write(std::span<const char> bytes, int wait_ms);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace sandreel
