#include "libav/arrival_times.hpp"

#include <algorithm>
#include <cassert>

#include "support/wall_clock.hpp"

namespace sandreel {

std::size_t ArrivalTimes::read(std::int64_t offset, std::span<char> into, const Cancelled& cancelled) {
  constexpr std::size_t kRemembered = 8192;
  const std::size_t count = bytes_->read(offset, into, cancelled);
  arrivals_.push_back({offset + static_cast<std::int64_t>(count), wall_time()});
  if (arrivals_.size() > kRemembered) arrivals_.pop_front();
  return count;
}

double ArrivalTimes::time_of(std::int64_t offset) const {
  assert(!arrivals_.empty());
  const auto found = std::ranges::upper_bound(arrivals_, offset, {}, &Arrival::end);
  return (offset < 0 || found == arrivals_.end() ? arrivals_.back() : *found).wall;
}

}  // namespace sandreel
