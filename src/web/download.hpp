#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>

#include "platform/files.hpp"
#include "web/connection.hpp"

namespace sandreel {

/// A file on a server, which any number of threads can read as if it were here. What they ask for is fetched
/// once, and a little more, into a scratch file. From a server that gives no parts, all is fetched in order.
class Download final : public ByteSource {
 public:
  /// `connection` is at the start of the link, and knows its length.
  Download(Address address, std::unique_ptr<Connection> connection);
  ~Download() override;

  /// After a failure, a later call tries again.
  std::size_t read(std::int64_t offset, std::span<char> into, const Cancelled& cancelled) override;
  std::optional<std::string> take_warning() override;

 private:
  [[nodiscard]] bool in_parts() const { return access() == Access::kInParts; }
  void run();
  void fetch(std::int64_t wanted);

  // These need the lock to be held.
  [[nodiscard]] std::int64_t held_until(std::int64_t offset) const;
  [[nodiscard]] std::optional<std::int64_t> next_wanted() const;
  void hold(std::int64_t from, std::int64_t to);

  const Address address_;
  const Descriptor file_;
  std::atomic<bool> closing_ = false;

  std::mutex lock_;
  std::condition_variable changed_;
  std::map<std::int64_t, std::int64_t> held_;  ///< From each start to its end. No two touch.
  std::multiset<std::int64_t> awaited_;
  std::int64_t last_read_ = 0;
  std::optional<std::string> failure_;
  double active_at_ = 0;  ///< The wall time of the last bytes, of the failure, or at which a wait began.
  bool warned_ = false;

  // Only for the thread.
  std::unique_ptr<Connection> connection_;
  std::int64_t connected_at_ = 0;  ///< Offsets.
  std::int64_t position_ = 0;
  std::thread thread_;
};

}  // namespace sandreel
