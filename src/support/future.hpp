#pragma once

#include <chrono>
#include <future>

namespace sandreel {

/// Whether `get` would return at once.
template <typename Result>
bool ready(const std::future<Result>& result) {
  return result.valid() && result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace sandreel
