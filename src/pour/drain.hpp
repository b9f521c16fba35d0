#pragma once

#include <cstdint>
#include <vector>

#include "pour/surface.hpp"

namespace sandreel {

/// Hatches in the floor, which open under a heap that is too high. Between them the sand stands at its angle
/// of repose, as dunes.
class Drain {
 public:
  /// Widens each hatch while the heap near it is over `limit`, and narrows it otherwise.
  void update(const Surface& surface, float width, float limit, float diameter, float seconds);

  [[nodiscard]] bool open() const;
  [[nodiscard]] bool open_at(float x) const;

 private:
  struct Hatch {
    float centre = 0;
    float width = 0;
    float seconds = 0;  ///< For which it has lately been open.
  };

  std::vector<Hatch> hatches_;  ///< One in each equal stretch of the floor.
  float stretch_ = 1;
  std::uint64_t openings_ = 0;
};

}  // namespace sandreel
