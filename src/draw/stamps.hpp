#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "draw/style.hpp"

namespace sandreel {

/// The shaded pixels of parcels and sprays. Those that are alike share a stamp, which is shaded when it is
/// first needed. Drawing reads stamps in no order, so they are kept small enough for the cache.
class StampCache {
 public:
  static constexpr int kStrip = 8;      ///< Pixels across.
  static constexpr float kUnit = 4096;  ///< The value that stands for 1.

  struct Stamp {
    std::int16_t left = 0;  ///< From the pixel that holds the head.
    std::int16_t top = 0;
    std::int16_t strips = -1;  ///< Below 0 until it is shaded.
    std::int16_t rows = 0;
    std::int32_t start = 0;
  };

  /// A spray has only its coverage. A parcel also has its light and its paleness.
  static constexpr int planes_of(int shape) { return shape == kParcelShape ? 3 : 1; }

  static bool has_stamp(const Sprite& sprite) {
    constexpr float kLargestRadius = 16;  // larger sprites are too few to gain
    return sprite.shape >= kParcelShape && sprite.stretch >= 0 && sprite.radius <= kLargestRadius;
  }

  /// Forgets its stamps if the fines of this material differ from the last one's.
  void use(const Material& material);

  Stamp stamp_of(const Sprite& sprite) {
    assert(has_stamp(sprite) && sprite.stretch < kStamps);
    Stamp& stamp = stamps_[static_cast<int>(sprite.stretch)];
    if (stamp.strips < 0) stamp = shade(sprite);
    return stamp;
  }

  /// By strip, then by row, then by plane. They last until the next stamp is shaded.
  [[nodiscard]] const std::int16_t* values_of(Stamp stamp) const { return values_.data() + stamp.start; }

  /// For a sprite that is soon to be drawn.
  [[gnu::always_inline]] void prefetch(const Sprite& sprite) const {
    constexpr std::ptrdiff_t kValuesInLine = 32;
    constexpr int kLines = 6;  // of a usual stamp
    if (!has_stamp(sprite)) return;
    const std::int16_t* values = values_of(stamps_[static_cast<int>(sprite.stretch)]);
    for (int line = 0; line < kLines; ++line) __builtin_prefetch(values + line * kValuesInLine);
  }

 private:
  Stamp shade(Sprite sprite);

  Material material_{};
  std::vector<Stamp> stamps_;
  std::vector<std::int16_t> values_;
};

}  // namespace sandreel
