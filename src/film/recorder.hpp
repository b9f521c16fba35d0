#pragma once

#include <atomic>
#include <future>
#include <optional>
#include <string>

#include "film/film_writer.hpp"
#include "film/live_sound.hpp"
#include "support/channel.hpp"

namespace sandreel {

/// Records live play on a thread of its own. No call waits for the encoder: when that falls behind,
/// pictures are dropped and counted.
class Recorder {
 public:
  struct Report {
    std::string name;  ///< The film's.
    double seconds = 0;
    long dropped = 0;
    long repeated = 0;    ///< Frames for which no picture came in time.
    std::string failure;  ///< Empty if all went well.
  };

  /// Throws Error at once if the place cannot be written. The spec's `live`, `draft` and `sound` are set
  /// here.
  Recorder(FilmSpec spec, bool with_sound);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() { stop(); }

  /// Whether a picture that is shown at this wall time is wanted, and whether one is overdue.
  [[nodiscard]] bool wants(double wall) const;
  [[nodiscard]] bool overdue(double wall) const { return wall > taken_at_ + 1.6 * interval_; }

  /// A picture that is not `moving` may be repeated without loss.
  void add(double wall, ColourPicture picture, const SoundPosition& sound, bool moving = true);

  [[nodiscard]] double seconds() const { return static_cast<double>(next_frame_) * interval_; }
  [[nodiscard]] long dropped() const { return dropped_; }

  /// Asks it to finish the file. The destructor does so too, and waits.
  void stop() { queue_.close(); }

  /// Nothing until the file is finished. A failure finishes it too.
  [[nodiscard]] std::optional<Report> report() const;
  Report wait();

 private:
  struct QueuedPicture {
    long frame;
    ColourPicture picture;  ///< Empty if it was dropped.
    SoundPosition sound;
  };

  Report run();
  void encode(const QueuedPicture& queued, bool behind);

  double interval_;
  LiveSound* sound_ = nullptr;
  std::unique_ptr<FilmWriter> film_;
  long written_ = 0;  ///< The thread's own.

  double began_ = 0;
  double taken_at_ = 0;
  long next_frame_ = 0;
  bool was_moving_ = false;
  std::atomic<long> dropped_ = 0;
  std::atomic<long> repeated_ = 0;

  Channel<QueuedPicture> queue_;
  std::shared_future<Report> report_;  ///< Last, since destroying it waits for the thread.
};

}  // namespace sandreel
