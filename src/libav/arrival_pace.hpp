#pragma once

#include <deque>
#include <optional>

namespace sandreel {

/// Tells a live stream from a file that is piped in, by when its pictures arrive. A stream that keeps pace
/// with the wall clock, although all of it is read at once, is live until it runs ahead. Times are in
/// seconds.
class ArrivalPace {
 public:
  enum class Times {
    kOwn,      ///< The stream has a clock.
    kAssumed,  ///< It is bare pictures, whose rate is a guess.
    kLive      ///< It is known to be live.
  };

  explicit ArrivalPace(Times times) : times_(times), live_(times == Times::kLive) {}

  void note(double wall, double time);

  /// The reader has made the writer wait, so that the arrivals until now say nothing.
  void held_back() {
    if (!live_) spans_.clear();
  }

  /// If it is live: the time to show, less the wall time. That is the newest picture's, unless pictures come
  /// in bursts, which are then spread out again.
  [[nodiscard]] std::optional<double> offset() const;

 private:
  /// The least and the most of the offsets that arrived in a short while.
  struct Span {
    double began;
    double least;
    double most;
  };

  void judge(double wall);
  [[nodiscard]] bool steady(double wall) const;
  [[nodiscard]] double tolerance(double seconds) const;

  Times times_;
  bool live_;
  double peak_ = 0;  ///< The largest offset while it has been live.
  int gains_ = 0;    ///< Spans in a row that have raised that.
  std::deque<Span> spans_;
};

}  // namespace sandreel
