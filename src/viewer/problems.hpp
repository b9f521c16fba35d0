#pragma once

#include <optional>

#include "engine/playhead.hpp"
#include "source/source.hpp"
#include "support/messages.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {

/// Tells the user, once each, of what spoils the playback.
class ProblemReporter {
 public:
  explicit ProblemReporter(Messages& messages) : messages_(messages) {}

  struct Load {
    bool shedding;
    bool hidden;
    bool blank;
    bool will_fall;  ///< The count is being found, so the user has nothing to do.
  };

  void report(LiveSource& source, const Transport& transport, const Moment& moment, Load load);

 private:
  Messages& messages_;
  double moved_at_ = wall_time();      ///< When playback was last not held up, or said so.
  std::optional<double> tones_since_;  ///< From when they have been lost without a break.
  bool hinted_at_tones_ = false;
};

}  // namespace sandreel
