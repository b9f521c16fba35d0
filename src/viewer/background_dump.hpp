#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <string>
#include <thread>

#include "dump/dump_writer.hpp"
#include "engine/playhead.hpp"

namespace sandreel {

/// Writes a dump on a thread of its own, so that the window does not wait for the disk.
class BackgroundDump {
 public:
  explicit BackgroundDump(const std::filesystem::path& path);

  /// Waits if too much is queued already. Rethrows a failure to write.
  /// The particles of each `video` are numbered on from those of the one before.
  void add(const Moment& moment, int video);
  void finish();

 private:
  void run(const std::stop_token& stop);
  void write(const Moment& moment, int video);

  // The thread's own.
  DumpWriter writer_;
  int video_ = 0;
  std::uint64_t id_offset_ = 0;
  std::uint64_t greatest_id_ = 0;

  std::mutex lock_;
  std::condition_variable_any changed_;
  std::deque<std::pair<Moment, int>> queue_;
  std::size_t queued_particles_ = 0;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace sandreel
