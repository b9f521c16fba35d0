#pragma once

#include <limits>
#include <optional>
#include <string>

#include "media/video.hpp"
#include "params/params.hpp"

namespace sandreel {

enum class Footage { kSilhouettes, kTones };

/// By frames from all through it, so that no opening, title or fade decides. Nothing if none could be read.
/// `patience` is as for `sample_frames`.
std::optional<Footage> footage_of(const Video& video,
                                  double patience = std::numeric_limits<double>::infinity());

/// What `--preset auto` chooses between, with the user's settings applied to both.
struct AutoPreset {
  Params for_silhouettes;
  Params for_tones;

  [[nodiscard]] const Params& params_for(Footage footage) const {
    return footage == Footage::kTones ? for_tones : for_silhouettes;
  }
};

std::string preset_for(Footage footage);

/// One line that tells the user of the choice.
std::string describe_choice(Footage footage);

}  // namespace sandreel
