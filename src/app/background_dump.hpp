#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <string>
#include <thread>

#include "engine/playhead.hpp"
#include "output/dump_writer.hpp"

namespace sandreel {

/// Writes a dump on a thread of its own, so that the window does not wait for the disk.
class BackgroundDump {
 public:
  explicit BackgroundDump(const std::string& path);

  /// Waits if too much is queued already. Rethrows a failure to write.
  void add(const Moment& moment);
  void finish();

 private:
  void run(const std::stop_token& stop);

  DumpWriter writer_;
  std::mutex lock_;
  std::condition_variable_any changed_;
  std::deque<Moment> queue_;
  std::size_t queued_particles_ = 0;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace sandreel
