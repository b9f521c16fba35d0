#pragma once

#include <limits>
#include <optional>
#include <string>

#include "media/video.hpp"
#include "store/preset_choice.hpp"

namespace sandreel {

/// By frames from all through it, so that no opening, title or fade decides. Nothing if none could be read.
/// `patience` is as for `sample_frames`.
std::optional<Footage> footage_of(const Video& video,
                                  double patience = std::numeric_limits<double>::infinity());

}  // namespace sandreel
