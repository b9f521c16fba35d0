#pragma once

#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include <cstdint>
#include <span>
#include <vector>

#include "draw/batch.hpp"

namespace sandreel {

/// The pixels [first, end).
struct PixelBox {
  glm::ivec2 first;
  glm::ivec2 end;

  [[nodiscard]] bool empty() const { return first.x >= end.x || first.y >= end.y; }
};

/// The pixels of `within` that a sprite may touch.
[[gnu::always_inline]] inline PixelBox box_of(const Sprite& sprite, PixelBox within) {
  const glm::ivec4 bounds = glm::clamp(bounds_of(sprite), -1e6F, 1e6F);  // so that an int holds them
  return {glm::max({bounds.x, bounds.y}, within.first), glm::min({bounds.z + 1, bounds.w + 1}, within.end)};
}

/// Cuts a picture into tiles, and finds the lit sprites that touch each, in the order of their drawing.
class Tiles {
 public:
  /// The batch must outlive the calls that follow.
  void sort(const Batch& batch, Size tile);

  [[nodiscard]] int count() const { return counts_.x * counts_.y; }
  [[nodiscard]] PixelBox pixels_of(int tile) const;

  /// From back to front. Several threads may ask at once.
  void list(int tile, std::vector<const Sprite*>& sprites) const;

 private:
  struct Entry {
    std::uint16_t index;  ///< In its group.
    std::uint16_t depth;
  };

  /// One group's sprites, by tile.
  struct Bins {
    const Sprite* sprites = nullptr;
    std::vector<int> starts;
    std::vector<Entry> entries;

    [[nodiscard]] std::span<const Entry> in(int tile) const {
      return std::span(entries).subspan(starts[tile], starts[tile + 1] - starts[tile]);
    }
  };

  void sort_group(const SpriteGroup& group, Bins& bins) const;

  glm::ivec2 picture_{};
  glm::ivec2 tile_{1};
  glm::ivec2 counts_{};
  std::vector<Bins> bins_;
};

}  // namespace sandreel
