#pragma once

#include <span>
#include <vector>

#include "particles/particles.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// The part of the way that each point of a trail moves towards the one before it.
inline float trail_catch_up(float seconds, float length) {
  return seconds / (seconds + length / to_float(Trail{}.size()));
}

/// The trail behind each particle, if the look has trails.
class Trails {
 public:
  /// Takes what `trail_catch_up` returns.
  void follow(float catching_up, const Particles& particles);

  /// Takes what `Population::begin_step` returns.
  void retag(std::span<const int> old_tags);

  /// In the order of the particles.
  [[nodiscard]] std::vector<Trail> of(const Particles& particles) const;

 private:
  std::vector<Trail> trails_;  ///< By tag. Particles spawned since the last `follow` have none.
};

}  // namespace sandreel
