#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platform/files.hpp"
#include "web/connection.hpp"

namespace sandreel {

/// A file on a server, or a range of one, that holds a few seconds of a track.
struct Segment {
  Address address;
  double seconds = 0;          ///< As its list says, which may be only near. The header has 0.
  std::int64_t offset = 0;     ///< Of a range, whose length is the address's `longest_range`.
  bool may_be_absent = false;  ///< The last of a list whose length is a guess.
};

/// A track that comes in segments, as in DASH and HLS. Each is fetched once, when it or one shortly before it
/// is read, into a scratch file. Any thread may use it.
class Segments : public std::enable_shared_from_this<Segments> {
 public:
  /// The first of the `list` may be a header. `name` is for messages.
  Segments(std::string name, std::vector<Segment> list);
  Segments(const Segments&) = delete;
  Segments& operator=(const Segments&) = delete;
  ~Segments() { closing_ = true; }

  /// The header, and all segments from the one that holds that time. Their size is not known.
  std::shared_ptr<ByteSource> from(double seconds);

  /// The sum of what the list says.
  [[nodiscard]] double seconds() const;

 private:
  class Tail;

  /// In the scratch file.
  struct Place {
    std::int64_t start;
    std::int64_t size;
  };

  std::size_t read(std::size_t first, std::int64_t offset, std::span<char> into, const Cancelled& cancelled);
  std::optional<std::string> take_warning();
  std::string download(std::size_t index);
  Place fetch(std::size_t index);
  Place wait_for(std::size_t index, const Cancelled& cancelled);

  const std::string name_;
  const std::vector<Segment> list_;
  const std::size_t headers_;  ///< 0 or 1.
  const Descriptor file_;
  std::atomic<std::int64_t> file_size_ = 0;
  std::atomic<bool> closing_ = false;
  std::atomic<bool> waited_long_ = false;

  std::mutex lock_;
  bool warned_ = false;
  std::vector<std::optional<Place>> places_;
  std::map<std::size_t, std::shared_future<Place>> fetching_;  ///< Last, as its threads use the rest.
};

}  // namespace sandreel
