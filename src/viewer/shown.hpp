#pragma once

#include <functional>

#include "viewer/playback.hpp"

namespace sandreel {

/// What has just been drawn, for those who save it.
struct Shown {
  double wall;
  const Playback& playback;
  const Moment& moment;
  const Params& params;
  std::function<ColourPicture(bool whole_window)> photograph;
};

}  // namespace sandreel
