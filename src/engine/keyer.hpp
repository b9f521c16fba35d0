#pragma once

#include <memory>
#include <vector>

#include "engine/bars.hpp"
#include "engine/scheduler.hpp"
#include "field/screen.hpp"
#include "params/params.hpp"
#include "source/source.hpp"

namespace sandreel {

/// Finds what in a source's frames is to get no sand: it marks their bars, and makes their ground
/// transparent.
class FrameKeyer {
 public:
  /// For frames in order of time.
  Frame keyed(Frame frame, KeyColour key);

 private:
  BarFinder bars_;
  ScreenFinder screen_;
};

/// Does that to all the frames of each step, and remembers them, since each serves for many steps.
class Keyer {
 public:
  StepInput keyed(StepInput input);

 private:
  struct Entry {
    std::shared_ptr<const GreyPicture> original;
    KeyColour key;
    Frame frame;
    FrameKeyer after;  ///< As this frame left it. A later step may bring a frame from between two of these.
    bool used;
  };

  void apply(KeyColour key, Frame& frame);

  std::vector<Entry> entries_;  ///< In order of time.
};

}  // namespace sandreel
