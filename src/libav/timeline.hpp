#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "libav/media_file.hpp"

namespace sandreel {

/// The one clock of a file that has no index: an MPEG stream, whose own clock may start again or jump where
/// parts were joined, or a bare stream of pictures, which has none. Times are in microseconds.
struct Timeline {
  /// A picture's place in the file, and its time on the one clock.
  struct Mark {
    std::int64_t position;
    std::int64_t time;
  };

  /// From its mark on, `shift` takes the file's timestamps to the one clock.
  struct Part {
    Mark start;
    std::int64_t shift;
  };

  int stream = 0;           ///< The pictures'.
  std::vector<Mark> marks;  ///< None for a bare stream, which can be read only from its start.
  std::vector<Part> parts;
  std::vector<std::int64_t> packet_times;  ///< For bare H.264 and HEVC, in the order of the file.
  std::int64_t end = 0;                    ///< Of the last picture.

  /// For a packet of any stream, with its place in the file and its own timestamp.
  [[nodiscard]] std::int64_t shift_for(int packet_stream, std::int64_t position,
                                       std::int64_t timestamp) const;
};

/// A larger MPEG stream is read only at samples, and around the jumps that those show.
constexpr std::int64_t kMaxScannedBytes = 64 << 20;

/// Nothing for a file that needs none.
std::optional<Timeline> scan_timeline(const MediaFile& file, int stream,
                                      std::int64_t max_bytes = kMaxScannedBytes);

}  // namespace sandreel
