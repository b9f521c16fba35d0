#pragma once

#include "source/source.hpp"

namespace sandreel {

/// Tells ordinary footage from a silhouette film, by its frames one after another. The answer outlasts a
/// fade, a silhouette film's grey scene, and a title in ordinary footage.
class ToneDetector {
 public:
  /// The frame must have a picture.
  void observe(const Frame& frame);

  [[nodiscard]] bool sees_tones() const { return tones_; }

 private:
  bool tones_ = false;
  float margin_ = 0;    ///< Seconds of the other kind of picture that it takes to change the answer.
  float observed_ = 0;  ///< Seconds of pictures that were not blank.
  double time_ = 0;
};

}  // namespace sandreel
