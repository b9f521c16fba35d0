#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "libav/container.hpp"
#include "libav/feed.hpp"

namespace sandreel {

/// Reads the packets of one stream, with times in microseconds from the start of the film, on one clock for
/// all streams. They are the same after a seek as in a read from the start. Any call may throw Error.
class Demuxer {
 public:
  /// Starts a little before `seconds`: for pictures, at the last key frame that is shown by then.
  Demuxer(MediaFile file, int stream, double seconds);

  [[nodiscard]] const AVCodecParameters& parameters() const {
    return file_.feed ? file_.feed->parameters(stream_) : *container_->format().streams[stream_]->codecpar;
  }

  /// False at the end.
  bool read(AVPacket& packet);

  /// Whether that was not the end after all: the sound of a feed has not come yet.
  [[nodiscard]] bool starved() const { return starved_; }

  /// For pictures: the time of the key frame that it starts at. Nothing if it starts where the file does.
  [[nodiscard]] std::optional<std::int64_t> key_time() const { return key_time_; }

 private:
  void open();
  /// Returns false if it went to the start of the file.
  bool go_near(std::int64_t time);
  void bisect(std::int64_t time);
  std::optional<std::int64_t> find_key_frame(std::int64_t time);
  void seek_picture(std::int64_t time);
  void seek_sound(std::int64_t time);
  bool read_any(AVPacket& packet);
  void put_on_clock(AVPacket& packet);
  void note_gap(const AVPacket& packet);

  /// What a seek forgets.
  struct Progress {
    std::size_t packets = 0;
    std::int64_t position = 0;  ///< The last that a packet has had.
    std::int64_t shift = 0;
    std::optional<std::int64_t> expected{};  ///< The next packet's decoding time.
    int suspect_packets = 0;                 ///< So many more lie close behind damage.
  };

  MediaFile file_;
  int stream_;
  std::unique_ptr<Container> container_;  ///< Or, for a feed, the cursor.
  Feed::Cursor cursor_{};
  bool starved_ = false;
  bool at_start_ = true;
  Progress progress_;
  AvPacket waiting_;  ///< Read by a seek, and not yet returned.
  std::optional<std::int64_t> key_time_;
};

/// When a packet is shown or, if that is not known, decoded; or AV_NOPTS_VALUE.
inline std::int64_t time_of(const AVPacket& packet) {
  return packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
}

}  // namespace sandreel
