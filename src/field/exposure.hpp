#pragma once

#include <array>
#include <optional>

#include "support/picture.hpp"

namespace sandreel {

/// Brightnesses from 0 to 1 that turn a picture into a target.
struct Levels {
  float threshold = 0.5F;
  float dark = 0;  ///< The range of its tones.
  float light = 1;

  bool operator==(const Levels&) const = default;
};

enum class PictureKind { kBlank, kTwoTones, kManyTones };

/// A silhouette has two tones however far it has faded.
PictureKind kind_of(const GreyPicture& picture);

/// Finds the levels of footage from its pictures, one after another. They drift slowly within a shot, and
/// jump at a cut. A silhouette film gets none, even in its fades and its grey scenes.
class Exposure {
 public:
  /// Returns nothing for a silhouette film.
  std::optional<Levels> observe(const GreyPicture& picture, double time);

 private:
  using Profile = std::array<float, 16>;  ///< A coarse cumulative histogram.

  std::optional<Levels> levels_;
  Profile profile_{};
  double time_ = 0;
  /// Seconds of other pictures for which the footage still counts as a silhouette film.
  float silhouette_credit_ = 0;
};

}  // namespace sandreel
