#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <utility>

#include "platform/byte_source.hpp"

namespace sandreel {

/// A stream's bytes, which remembers when the latest of them came. FFmpeg may hold a packet back, so the time
/// at which it hands one over says less. For one thread at a time.
class ArrivalTimes final : public ByteSource {
 public:
  explicit ArrivalTimes(std::shared_ptr<ByteSource> bytes)
      : ByteSource(bytes->name(), bytes->access()), bytes_(std::move(bytes)) {}

  std::size_t read(std::int64_t offset, std::span<char> into, const Cancelled& cancelled) override;

  /// The wall time at which that byte came.
  [[nodiscard]] double time_of(std::int64_t offset) const;

 private:
  struct Arrival {
    std::int64_t end;
    double wall;
  };

  std::shared_ptr<ByteSource> bytes_;
  std::deque<Arrival> arrivals_;
};

}  // namespace sandreel
