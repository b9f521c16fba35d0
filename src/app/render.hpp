#pragma once

#include "job/options.hpp"

namespace sandreel {

/// `sandreel render`: simulates every frame, and writes a video, a dump or both.
void render(const Options& options);

}  // namespace sandreel
