#pragma once

#include "job/options.hpp"

namespace sandreel {

/// Plays the video in a window until the user quits.
void play(const Options& options);

}  // namespace sandreel
