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

/// The end of each snapshot's header, which tells this program's dumps from any other file.
constexpr std::string_view kDumpMark = "\n0 1\n-0.01 0.01\nITEM: ATOMS id type x y vx vy radius\n";

/// Writes snapshots as a LAMMPS text dump, in picture heights and seconds. A name that ends in ".gz" gets a
/// compressed one.
class DumpWriter {
 public:
  explicit DumpWriter(const std::filesystem::path& path);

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
  explicit BackgroundDump(const std::filesystem::path& path);
  BackgroundDump(const BackgroundDump&) = delete;
  BackgroundDump& operator=(const BackgroundDump&) = delete;
  ~BackgroundDump() { queue_.close(); }

  /// Waits if too much is queued already. Both rethrow a failure to write.
  void add(std::shared_ptr<const Snapshot> snapshot, float progress);
  void finish();

 private:
  void run();

  DumpWriter writer_;
  Channel<std::pair<std::shared_ptr<const Snapshot>, float>> queue_;
  std::shared_future<void> thread_;  ///< Last, since destroying it waits for the thread.
};

}  // namespace sandreel
