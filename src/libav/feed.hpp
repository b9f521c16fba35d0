#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "libav/arrival_pace.hpp"
#include "libav/arrival_times.hpp"
#include "libav/container.hpp"

namespace sandreel {

/// The packets of a stream or a camera, which can be read only once. A thread reads them as they come, puts
/// them on one clock that starts at 0, and keeps the last few seconds for any number of Demuxers. A writer
/// that is far ahead is made to wait.
class Feed {
 public:
  /// Waits for the stream's headers. Throws Error.
  Feed(MediaFile file, Container::Kind kind);
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;
  ~Feed();

  /// Until `start`, there must be only one reader, which may look into this too.
  [[nodiscard]] const Container& container() const { return container_; }

  /// From now on only these streams are kept. `sound` and `alpha` may be negative.
  void start(int picture, int sound, int alpha);

  [[nodiscard]] bool is_camera() const { return camera_; }
  [[nodiscard]] const AVCodecParameters& parameters(int stream) const { return *parameters_.at(stream); }

  /// A reader's place.
  struct Cursor {
    int stream;
    std::int64_t next;
  };

  /// At the oldest packet that is kept, which for pictures is most often a key frame. They are released up to
  /// `seconds`.
  Cursor open(int stream, double seconds);

  enum class Result { kPacket, kNotYet, kEnd };

  /// Waits only if the reader `waits`, and never for sound that lies far behind its picture. A reader that is
  /// cancelled gets the end. Throws Error at the end of a stream that has failed.
  Result read(Cursor& cursor, AVPacket& packet, const MediaFile& reader);

  /// Nothing before this time will be shown. A decoder that is further behind skips to a key frame.
  void release(double seconds);

  struct Progress {
    double newest;  ///< The time up to which packets have come.
    double released;
    std::optional<double> offset;  ///< See ArrivalPace.
    bool ended;
    bool filled;  ///< It has ended, or keeps as much as it may.
  };

  [[nodiscard]] Progress progress() const;

  /// Once for each time that the writer has been silent for long.
  std::optional<std::string> take_warning();

 private:
  /// Times are in microseconds.
  struct Track {
    struct Kept {
      AvPacket packet;
      std::int64_t time;  ///< Of its decoding, as far as that is known.
    };

    std::deque<Kept> packets;
    std::int64_t first = 0;  ///< The number of the oldest, and of the next for the latest reader.
    std::int64_t next = 0;
    std::optional<std::int64_t> expected;
    std::int64_t shift = 0;
  };

  void time_by_arrival_if_live();
  void read_one();
  void run();

  // These need the lock to be held.
  void keep(AvPacket packet);
  void put_on_clock(AVPacket& packet, Track& track);
  void drop_oldest(Track& track);
  void drop_released();
  [[nodiscard]] bool full() const;

  const std::string name_;
  const bool camera_;
  std::atomic<bool> started_ = false;
  std::atomic<bool> closing_ = false;
  const std::shared_ptr<ArrivalTimes> arrivals_;
  Container container_;
  std::vector<Owned<AVCodecParameters, avcodec_parameters_free>> parameters_;

  mutable std::mutex lock_;
  std::condition_variable changed_;
  std::map<int, Track> tracks_;
  int picture_ = -1;
  std::int64_t bytes_ = 0;
  std::int64_t newest_ = 0;
  std::int64_t released_ = 0;
  std::int64_t latest_shift_ = 0;
  ArrivalPace pace_;
  std::optional<double> first_arrival_;  ///< A wall time, if pictures get the times at which they come.
  double active_at_ = 0;                 ///< When a packet last came, or the writer was last made to wait.
  bool warned_ = false;
  bool ended_ = false;
  std::optional<std::string> failure_;
  std::thread thread_;
};

}  // namespace sandreel
