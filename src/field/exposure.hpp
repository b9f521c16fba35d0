#pragma once

#include <array>
#include <optional>

#include "support/picture.hpp"

namespace sandreel {

/// Brightnesses from 0 to 1 by which a picture is read.
struct Levels {
  float threshold = 0.5F;
  float dark = 0;  ///< The range of its tones.
  float light = 1;

  bool operator==(const Levels&) const = default;
};

/// Finds the levels of footage from its pictures, one after another. They drift slowly within a shot, and
/// jump at a cut. A silhouette film is left alone, through its fades and its grey scenes too.
class Exposure {
 public:
  /// Nothing if the footage is to be left alone.
  std::optional<Levels> observe(const GreyPicture& picture, double time);

 private:
  using Profile = std::array<float, 16>;  ///< The share of the pixels up to each of so many brightnesses.

  std::optional<Levels> levels_;
  Profile profile_{};
  double time_ = 0;
  float trust_ = 0;  ///< Seconds of other pictures for which it will still pass as a silhouette film.
};

}  // namespace sandreel
