#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "dump/gzip.hpp"
#include "platform/output_file.hpp"
#include "snapshot/snapshot.hpp"
#include "support/channel.hpp"

namespace sandreel {

/// Writes snapshots as a LAMMPS text dump, in picture heights and seconds. A name that ends in ".gz" gets a
/// compressed one.
class DumpWriter {
 public:
  explicit DumpWriter(const std::filesystem::path& path, const FileSet& replaceable = {});

  /// Appends the particles as they are `progress` of the way through the snapshot's step.
  void write(const Snapshot& snapshot, float progress = 1);

  /// If writing has failed, this keeps the snapshots that are complete.
  void finish(Ending ending = Ending::kComplete);

 private:
  void put(std::string_view text, bool ends_snapshot);

  OutputFile file_;
  std::optional<Gzip> gzip_;
  std::int64_t written_ = 0;
  std::int64_t bytes_ = 0;
  std::int64_t valid_bytes_ = 0;
  std::string text_;
};

/// Writes a dump on a thread of its own, so that the window does not wait for the disk.
class BackgroundDump {
 public:
  BackgroundDump(const std::filesystem::path& path, const FileSet& replaceable);
  BackgroundDump(const BackgroundDump&) = delete;
  BackgroundDump& operator=(const BackgroundDump&) = delete;
  ~BackgroundDump() { queue_.close(); }

  /// While too much is queued already, the last snapshot is written again in place of this one. Rethrows a
  /// failure to write.
  void add(std::shared_ptr<const Snapshot> snapshot, float progress);

  /// No more will be added. `done` then says when all has been written.
  void close() { queue_.close(); }
  [[nodiscard]] bool done() const { return ready(thread_); }

  /// Waits for that, and rethrows a failure to write.
  void finish();

 private:
  using Item = std::pair<std::shared_ptr<const Snapshot>, float>;

  void run();

  DumpWriter writer_;

  Item last_;
  long repeated_ = 0;
  Channel<Item> queue_;
  std::shared_future<void> thread_;  ///< Last, since destroying it waits for the thread.
};

}  // namespace sandreel
