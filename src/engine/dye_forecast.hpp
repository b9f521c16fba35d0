#pragma once

#include <glm/vec2.hpp>

#include <deque>
#include <memory>

#include "engine/scheduler.hpp"
#include "field/dye.hpp"
#include "field/exposure.hpp"
#include "field/flow.hpp"

namespace sandreel {

/// Follows the picture from the frame on show to the one that dyed sand has to leave for now.
class DyeForecast {
 public:
  struct Step {
    std::shared_ptr<const Target> from;
    std::shared_ptr<const Target> to;
    Horizon horizon;
  };

  /// `fraying` is from `fray_depths`.
  Step follow(const StepInput& input, const Stage& stage, Size grid, glm::vec2 fraying);

 private:
  struct Recipe {
    DyeRule rule;
    Size grid;
    glm::vec2 fraying{};

    bool operator==(const Recipe&) const = default;
  };

  struct Entry {
    Frame frame;
    float white = 1;
    double moving_since = 0;  ///< The flow is followed from then until the frame's time.
    VectorField flow;         ///< From the entry before.
    bool unrelated = false;   ///< To that one.
    Recipe recipe{};
    std::shared_ptr<const Dyes> dyes{};
  };

  [[nodiscard]] bool follows_on(const Frame& shown, double time, bool paused) const;

  /// What changes on the way to this frame goes into the horizon, as clods or as a cut.
  void append(const Frame& frame, float aspect, Horizon& horizon);
  [[nodiscard]] VectorField moved_between(double from, double to, float aspect) const;
  static std::shared_ptr<const Dyes> dyes_of(Entry& entry, const Physics& physics, Size grid,
                                             glm::vec2 fraying);

  std::deque<Entry> entries_;
  FlowPyramid last_pyramid_;  ///< Of the last entry.
  Exposure exposure_;
  double now_ = 0;
  double carried_to_ = 0;  ///< It lags, if frames come no sooner than they are due.
};

}  // namespace sandreel
