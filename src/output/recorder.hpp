#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "output/film_writer.hpp"
#include "output/live_sound.hpp"

namespace sandreel {

/// Records live play on a thread of its own. No call waits for the encoder: when that falls behind,
/// pictures are dropped and counted.
class Recorder {
 public:
  struct Report {
    std::string path;
    double seconds = 0;
    long dropped = 0;
    std::string failure;  ///< Empty if all went well.
  };

  /// Throws Error at once if the place cannot be written. The spec's `live` and `sound` are set here.
  Recorder(FilmSpec spec, bool with_sound);

  /// Whether a picture that is shown at this wall time is wanted, and whether one is overdue.
  [[nodiscard]] bool wants(double wall) const;
  [[nodiscard]] bool starved(double wall) const { return wall > taken_at_ + 1.6 * interval_; }

  void add(double wall, ColourPicture picture, const Cue& cue);

  [[nodiscard]] double seconds() const { return static_cast<double>(next_frame_) * interval_; }
  [[nodiscard]] long dropped() const { return dropped_; }

  /// Asks it to finish the file. The destructor does so too, and waits.
  void stop() { thread_.request_stop(); }

  /// Nothing until the file is finished, which a failure also brings about.
  [[nodiscard]] std::optional<Report> report() const;
  Report wait();

 private:
  struct Shot {
    long frame;
    ColourPicture picture;  ///< Empty if it was dropped.
    Cue cue;
  };

  void run(const std::stop_token& stop);
  void encode(const Shot& shot, bool behind);

  double interval_;
  LiveSound* sound_ = nullptr;
  std::unique_ptr<FilmWriter> film_;
  long written_ = 0;  ///< The thread's own.

  double began_ = 0;
  double taken_at_ = 0;
  long next_frame_ = 0;
  std::atomic<long> dropped_ = 0;

  mutable std::mutex lock_;
  std::condition_variable_any changed_;
  std::deque<Shot> queue_;
  std::size_t queued_pixels_ = 0;
  int queued_pictures_ = 0;
  std::optional<Report> report_;
  std::jthread thread_;
};

}  // namespace sandreel
