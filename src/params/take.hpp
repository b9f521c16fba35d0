#pragma once

#include <map>
#include <optional>
#include <vector>

#include "params/params.hpp"

namespace sandreel {

/// A performance while it is being written, as a sound editor writes automation in latch mode. From a
/// parameter's first move until the take ends, or a placed cue sets it, it replaces what earlier takes did
/// with that parameter. It is kept apart from the show, so that writing costs the same in a show of any size.
class Take {
 public:
  Take(const Cues& cues, double time);

  [[nodiscard]] double start() const { return start_; }
  [[nodiscard]] double time() const { return time_; }

  /// Time never goes back within a take.
  void advance(const Cues& cues, double time);
  void write(const Cues& cues, const ParamValues& values);
  void write(const ToolEvent& event);

  /// The show as it plays meanwhile: with the values that are held now in place of their cues.
  [[nodiscard]] Params over(Params show) const;
  /// The cues as they are if the take ends now. No tool is left held.
  [[nodiscard]] Cues merged_into(const Cues& cues) const;

 private:
  struct Span {
    double from;
    double to;
  };
  struct Latch {
    double since;
    ParamValue value;
  };

  void release(int row, double time);
  void finish();

  int number_ = 1;
  double start_;
  double time_;
  std::vector<Cue> moves_;
  std::vector<Cue> tools_;
  std::map<int, Latch> latched_;  ///< By their rows in the table of parameters, as is the next.
  std::multimap<int, Span> replaced_;
  std::optional<double> stroke_since_;
  std::vector<Span> strokes_;
};

}  // namespace sandreel
