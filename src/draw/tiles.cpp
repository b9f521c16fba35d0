#include "draw/tiles.hpp"

#include <array>
#include <cassert>
#include <limits>
#include <numeric>

#include "support/numeric.hpp"
#include "support/parallel.hpp"
#include "support/thread_own.hpp"
#include "support/wide_vectors.hpp"

namespace sandreel {

void Tiles::sort(const Batch& batch, Size tile) {
  picture_ = {batch.size.width, batch.size.height};
  tile_ = {tile.width, tile.height};
  counts_ = (picture_ + tile_ - 1) / tile_;
  bins_.resize(batch.lit.size());
  balanced_for(count_of(bins_), 1, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) with_wide_vectors([&] { sort_group(batch.lit[k], bins_[k]); });
  });
}

PixelBox Tiles::pixels_of(int tile) const {
  const glm::ivec2 first = tile_ * glm::ivec2(tile % counts_.x, tile / counts_.x);
  return {first, glm::min(first + tile_, picture_)};
}

void Tiles::sort_group(const SpriteGroup& group, Bins& bins) const {
  assert(group.sprites.size() == group.depths.size() &&
         group.sprites.size() <= std::numeric_limits<std::uint16_t>::max());
  struct Touch {
    int tile;
    Entry entry;
  };
  auto& touches = thread_own<std::vector<Touch>>();
  touches.clear();
  const PixelBox picture{{0, 0}, picture_};
  const glm::vec2 scale = 1.F / glm::vec2(tile_);
  const int across = counts_.x;
  for (int k = 0; k < count_of(group.sprites); ++k) {
    const PixelBox box = box_of(group.sprites[k], picture);
    if (box.empty()) continue;
    const glm::ivec2 first((glm::vec2(box.first) + 0.5F) * scale);
    const glm::ivec2 last((glm::vec2(box.end) - 0.5F) * scale);
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x)
        touches.push_back({y * across + x, {static_cast<std::uint16_t>(k), group.depths[k]}});
    }
  }
  bins.sprites = group.sprites.data();
  bins.starts.assign(count() + 2, 0);
  for (const Touch& touch : touches) ++bins.starts[touch.tile + 2];
  std::inclusive_scan(bins.starts.begin(), bins.starts.end(), bins.starts.begin());
  bins.entries.resize(touches.size());
  for (const Touch& touch : touches) bins.entries[bins.starts[touch.tile + 1]++] = touch.entry;
}

void Tiles::list(int tile, std::vector<const Sprite*>& sprites) const {
  std::array<int, SpriteGroup::kDepths + 1> starts{};
  for (const Bins& bins : bins_) {
    for (const Entry entry : bins.in(tile)) ++starts[entry.depth + 1];
  }
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  sprites.resize(starts.back());
  for (const Bins& bins : bins_) {
    for (const Entry entry : bins.in(tile)) sprites[starts[entry.depth]++] = bins.sprites + entry.index;
  }
}

}  // namespace sandreel
