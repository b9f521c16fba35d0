#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace sandreel {

/// Does a thread's other work for it while it is stuck in a call. The two never run that work at once.
class StandIn {
 public:
  /// `work` is called every few milliseconds, on another thread.
  explicit StandIn(std::function<void()> work);

  /// Makes the call, and stands in if that takes longer than `patience` seconds. Rethrows a failure of
  /// `work`.
  void cover(const std::function<void()>& call, double patience);

 private:
  void run(const std::stop_token& stop);

  std::function<void()> work_;
  std::mutex lock_;  ///< Held during `work`.
  std::condition_variable_any changed_;
  bool covering_ = false;
  double due_ = 0;  ///< The wall time of the next call of `work`.
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace sandreel
