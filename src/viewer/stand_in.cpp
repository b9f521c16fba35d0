#include "viewer/stand_in.hpp"

#include <chrono>
#include <utility>

#include "support/wall_clock.hpp"

namespace sandreel {

StandIn::StandIn(std::function<void()> work)
    : work_(std::move(work)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void StandIn::cover(const std::function<void()>& call, double patience) {
  std::unique_lock lock(lock_);
  covering_ = true;
  due_ = wall_time() + patience;
  changed_.notify_one();
  lock.unlock();
  call();
  lock.lock();
  covering_ = false;
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void StandIn::run(const std::stop_token& stop) {
  constexpr double kInterval = 0.002;  // seconds
  std::unique_lock lock(lock_);
  while (changed_.wait(lock, stop, [this] { return covering_ && !failure_; })) {
    if (const double early = due_ - wall_time(); early > 0) {
      changed_.wait_for(lock, std::chrono::duration<double>(early));
      continue;
    }
    try {
      work_();
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
    due_ = wall_time() + kInterval;
  }
}

}  // namespace sandreel
