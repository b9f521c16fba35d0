#include "draw/rasteriser.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "draw/stamps.hpp"
#include "params/colours.hpp"
#include "support/numeric.hpp"
#include "support/parallel.hpp"
#include "support/thread_own.hpp"

#ifndef SANDREEL_RASTERISER_ONCE
#define SANDREEL_RASTERISER_ONCE
namespace sandreel {
namespace {

/// Light is gathered in tiles of this size, which stay in the cache.
constexpr Size kTile{240, 48};
constexpr int kOverrun = 16;  // pixels: the widest vector

/// Floats from one channel of a tile's row to the next.
constexpr std::ptrdiff_t kPlane = kTile.width + 2 * kOverrun;

/// The pixels of a batch that one thread draws.
struct Tile {
  PixelBox box;
  std::uint32_t* pixels;  ///< The batch's upper left one.
  std::ptrdiff_t stride;
  Material material;
  float* wall = nullptr;  ///< Null if it is smooth. Its rows are `kTile.width` long.
  bool wall_known = false;

  /// Linear light. Each row holds its red, green and blue, each with room for a vector to run over.
  float* light = nullptr;

  [[nodiscard]] float* light_at(int x, int y) const {
    return light + 3 * kPlane * (y - box.first.y) + (x - box.first.x);
  }
};

bool same_wall(const Material& one, const Material& other) {
  return one.origin == other.origin && one.height == other.height && one.to_sun == other.to_sun;
}

}  // namespace
}  // namespace sandreel
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "draw/rasteriser.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set

#include "draw/shading_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {
namespace {

constexpr int kWidestStrip = std::min<int>(16, HWY_LANES(float));
constexpr int kNarrowStrip = std::min(8, kWidestStrip);

enum class Blend { kOver, kAbsorb, kLighten };

/// Scales a colour by a strength from 0 to 1, and keeps the brighter of it and the pixel in each channel.
template <typename Floats>
HWY_INLINE void lighten(Floats /*floats*/, hn::Vec<Floats> strength, glm::ivec3 colour,
                        std::int32_t* pixels) {
  const hn::RebindToSigned<Floats> ints;
  const auto old = hn::LoadU(ints, pixels);
  const auto fixed = hn::BitCast(ints, strength + 32768.F);  // the low half of this counts 256ths
#if HWY_TARGET == HWY_SCALAR                                 // which cannot split a lane into smaller ones
  const auto channel = [&](int level, int shift) {
    const auto scaled =
        hn::ShiftLeftSame(hn::ShiftRight<8>((fixed & hn::Set(ints, 0xFFFF)) * hn::Set(ints, level)), shift);
    return hn::Max(scaled, old & hn::Set(ints, 0xFF << shift));
  };
  const auto opaque = hn::Set(ints, ~0xFFFFFF);
  hn::StoreU(opaque | channel(colour.r, 16) | channel(colour.g, 8) | channel(colour.b, 0), ints, pixels);
#else
  const hn::Repartition<std::uint16_t, Floats> halves;
  const hn::Repartition<std::uint8_t, Floats> bytes;
  alignas(16) static constexpr std::array<std::uint8_t, 16> kLowHalves{0, 1, 0, 1, 4,  5,  4,  5,
                                                                       8, 9, 8, 9, 12, 13, 12, 13};
  const auto twice = hn::BitCast(
      halves, hn::TableLookupBytes(hn::BitCast(bytes, fixed), hn::LoadDup128(bytes, kLowHalves.data())));
  const auto red_blue =
      hn::ShiftRight<8>(twice * hn::BitCast(halves, hn::Set(ints, colour.r << 16 | colour.b)));
  const auto green = (twice * hn::BitCast(halves, hn::Set(ints, colour.g))) & hn::Set(halves, 0xFF00);
  hn::StoreU(hn::BitCast(ints, hn::Max(hn::BitCast(bytes, red_blue | green), hn::BitCast(bytes, old))), ints,
             pixels);
#endif
}

template <Blend kBlend, int kShape, Pixels Real>
HWY_INLINE void blend(const Sprite& sprite, const Tile& tile, Real coverage, Real light, Real pale,
                      float* values) {
  const hn::DFromV<Real> floats;
  const Real kept = coverage * -sprite.opacity + 1.F;
  const auto channel = [&](float colour, float tint, float* pixels) HWY_ATTR {
    const Real old = hn::LoadU(floats, pixels);
    const Real given = light_given(sprite, kShape, tint, coverage, light, pale);
    hn::StoreU(
        kBlend == Blend::kAbsorb ? old - old * min(given, coverage) * colour : old * kept + given * colour,
        floats, pixels);
  };
  channel(sprite.colour.r, tile.material.tint.r, values);
  channel(sprite.colour.g, tile.material.tint.g, values + kPlane);
  channel(sprite.colour.b, tile.material.tint.b, values + 2 * kPlane);
}

/// Does what shaders/sprite.frag and its blending do to the pixels of a box, in strips of `kLanes`
/// across.
template <Blend kBlend, int kLanes, int kShape>
HWY_INLINE void draw_shape(const Sprite sprite, PixelBox box, const Tile tile) {
  const hn::CappedTag<float, kLanes> floats;
  for (int column = box.first.x; column < box.end.x; column += kLanes) {
    // Pixels have no room to run over, and lightening one twice does no harm.
    const int left = kBlend == Blend::kLighten ? std::min(column, tile.box.end.x - kLanes) : column;
    const auto x = hn::Iota(floats, 0) + (to_float(left) + 0.5F - sprite.head.x);
    auto y = hn::Set(floats, to_float(box.first.y) + 0.5F - sprite.head.y);
    for (int row = box.first.y; row < box.end.y; ++row, y = y + 1.F) {
      auto coverage = hn::Zero(floats);
      auto light = hn::Set(floats, 1);
      if constexpr (kBlend == Blend::kLighten) {
        shade_flat(sprite, kShape, x, y, coverage, light);
        lighten(floats, coverage * light, sprite.colour * 255.F + 0.5F,
                reinterpret_cast<std::int32_t*>(tile.pixels + row * tile.stride + left));
      } else {
        auto pale = hn::Zero(floats);
        shade_lit(sprite, tile.material, kShape, x, y, coverage, light, pale);
        blend<kBlend, kShape>(sprite, tile, coverage, light, pale, tile.light_at(left, row));
      }
    }
  }
}

/// The same as `draw_shape`, but for the shading.
template <Blend kBlend, int kShape>
HWY_INLINE void draw_stamp(const Sprite sprite, const Tile tile, StampCache& stamps) {
  constexpr int kStrip = StampCache::kStrip;
  constexpr std::ptrdiff_t kRow = StampCache::planes_of(kShape) * kStrip;
  const hn::CappedTag<float, kStrip> floats;
  const auto load = [floats](const std::int16_t* values) HWY_ATTR {
    const auto whole = hn::PromoteTo(hn::RebindToSigned<decltype(floats)>(),
                                     hn::LoadU(hn::Rebind<std::int16_t, decltype(floats)>(), values));
    return hn::ConvertTo(floats, whole) * (1 / StampCache::kUnit);
  };
  const StampCache::Stamp stamp = stamps.stamp_of(sprite);
  const glm::ivec2 first = glm::ivec2(sprite.head + 1024.F) - 1024 + glm::ivec2(stamp.left, stamp.top);
  const int top = std::max(first.y, tile.box.first.y);
  const int bottom = std::min(first.y + stamp.rows, tile.box.end.y);
  for (int strip = 0, left = first.x; strip < stamp.strips && left < tile.box.end.x;
       ++strip, left += kStrip) {
    if (left <= tile.box.first.x - kStrip) continue;
    const std::int16_t* values = stamps.values_of(stamp) + (strip * stamp.rows + top - first.y) * kRow;
    float* pixels = tile.light_at(left, top);
    for (int row = top; row < bottom; ++row, values += kRow, pixels += 3 * kPlane) {
      for (int x = 0; x < kStrip; x += kNarrowStrip) {
        if constexpr (kShape == kParcelShape) {
          blend<kBlend, kShape>(sprite, tile, load(values + x), load(values + kStrip + x),
                                load(values + 2 * kStrip + x), pixels + x);
        } else {
          blend<kBlend, kShape>(sprite, tile, load(values + x), hn::Set(floats, 1), hn::Zero(floats),
                                pixels + x);
        }
      }
    }
  }
}

template <Blend kBlend, int kLanes>
HWY_INLINE void draw_any_shape(const Sprite& sprite, PixelBox box, const Tile& tile) {
  if constexpr (kBlend == Blend::kLighten) {
    if (sprite.shape == kDiscShape) return draw_shape<kBlend, kLanes, kDiscShape>(sprite, box, tile);
    draw_shape<kBlend, kLanes, kDashShape>(sprite, box, tile);
  } else {
    switch (sprite.shape) {
      case kParcelShape: return draw_shape<kBlend, kLanes, kParcelShape>(sprite, box, tile);
      case kSprayShape: return draw_shape<kBlend, kLanes, kSprayShape>(sprite, box, tile);
      case kMineralShape: return draw_shape<kBlend, kLanes, kMineralShape>(sprite, box, tile);
      case kBallShape: return draw_shape<kBlend, kLanes, kBallShape>(sprite, box, tile);
      case kBlurShape: return draw_shape<kBlend, kLanes, kBlurShape>(sprite, box, tile);
      case kHaloShape: return draw_shape<kBlend, kLanes, kHaloShape>(sprite, box, tile);
      default: return draw_shape<kBlend, kLanes, kStreakShape>(sprite, box, tile);
    }
  }
}

template <Blend kBlend>
HWY_INLINE void draw_sprite(const Sprite& sprite, const Tile& tile) {
  const PixelBox box = box_of(sprite, tile.box);
  if (box.empty()) return;
  if constexpr (kBlend == Blend::kLighten) {
    if (tile.box.end.x < kWidestStrip) return draw_shape<kBlend, 1, kDashShape>(sprite, box, tile);
  }
  if constexpr (kWidestStrip > kNarrowStrip) {
    if (box.end.x - box.first.x > kNarrowStrip)
      return draw_any_shape<kBlend, kWidestStrip>(sprite, box, tile);
  }
  draw_any_shape<kBlend, kNarrowStrip>(sprite, box, tile);
}

template <Blend kBlend>
HWY_INLINE void draw_sprites(std::span<const Sprite* const> sprites, const Tile& tile) {
  auto& stamps = thread_own<StampCache>();
  stamps.use(tile.material);
  for (std::size_t k = 0; k < sprites.size(); ++k) {
    if (k + 8 < sprites.size()) {  // which may lie across two cache lines
      __builtin_prefetch(&sprites[k + 8]->colour);
      __builtin_prefetch(&sprites[k + 8]->shape);
    }
    if (k + 2 < sprites.size()) stamps.prefetch(*sprites[k + 2]);
    const Sprite& sprite = *sprites[k];
    if (!StampCache::has_stamp(sprite)) {
      draw_sprite<kBlend>(sprite, tile);
    } else if (sprite.shape == kParcelShape) {
      draw_stamp<kBlend, kParcelShape>(sprite, tile, stamps);
    } else {
      draw_stamp<kBlend, kSprayShape>(sprite, tile, stamps);
    }
  }
}

using StretchedRow = std::array<std::array<float, kTile.width>, 4>;

/// Each of the `columns` is a cell, and the fraction of the way to the next.
HWY_INLINE void stretch(const float* cells, std::span<const std::pair<int, float>> columns,
                        StretchedRow& planes) {
  const hn::CappedTag<float, 4> four;
  std::array<float, std::size_t{4} * kTile.width> mixed;
  for (std::ptrdiff_t x = 0; x < kTile.width; ++x) {
    for (std::size_t part = 0; part < 4; part += hn::Lanes(four)) {
      const float* pair = cells + std::ptrdiff_t{4} * columns[x].first + part;
      const auto from = hn::LoadU(four, pair);
      hn::StoreU((hn::LoadU(four, pair + 4) - from) * columns[x].second + from, four, &mixed[4 * x + part]);
    }
  }
  for (std::ptrdiff_t x = 0; x < kTile.width; ++x) {
    for (int channel = 0; channel < 4; ++channel) planes[channel][x] = mixed[4 * x + channel];
  }
}

/// Bilinear, as a texture is. Each row of cells is stretched once for all the pixels near it.
HWY_NOINLINE void draw_backdrop(const Backdrop& backdrop, const Tile tile) {
  const auto [left, top] = std::pair{tile.box.first.x, tile.box.first.y};
  const int width = tile.box.end.x - left;
  const glm::vec2 scale = glm::vec2(backdrop.size.width, backdrop.size.height) / backdrop.extent;
  const auto locate = [&](int pixel, int axis, int cells) HWY_ATTR {
    const float at = std::clamp((to_float(pixel) + 0.5F - backdrop.origin[axis]) * scale[axis] - 0.5F, 0.F,
                                to_float(cells - 1));
    const int first = std::min(static_cast<int>(at), cells - 2);
    return std::pair{first, at - to_float(first)};
  };
  std::array<std::pair<int, float>, kTile.width> columns;
  for (int x = 0; x < kTile.width; ++x) columns[x] = locate(left + x, 0, backdrop.size.width);
  const hn::CappedTag<float, kWidestStrip> floats;
  const auto lanes = static_cast<int>(hn::Lanes(floats));
  std::array<StretchedRow, 2> rows;  // the even row of cells, and the odd one
  for (int y = top, lower_row = -1; y < tile.box.end.y; ++y) {
    const auto [first, fraction] = locate(y, 1, backdrop.size.height);
    for (lower_row = std::max(lower_row, first - 1); lower_row <= first;) {
      ++lower_row;
      stretch(&backdrop.cells[static_cast<std::size_t>(lower_row) * backdrop.size.width].r, columns,
              rows[lower_row % 2]);
    }
    const auto between = [&, upper = first % 2, share = fraction](int channel, int x) HWY_ATTR {
      return hn::LoadU(floats, &rows[upper][channel][x]) * (1 - share) +
             hn::LoadU(floats, &rows[1 - upper][channel][x]) * share;
    };
    for (int x = 0; x < width; x += lanes) {
      auto gain = hn::Zero(floats);
      if (tile.wall != nullptr) {
        float* wall = tile.wall + std::ptrdiff_t{y - top} * kTile.width + x;
        if (!tile.wall_known)
          hn::StoreU(shade_wall(tile.material, hn::Iota(floats, 0) + (to_float(left + x) + 0.5F),
                                hn::Set(floats, to_float(y) + 0.5F)),
                     floats, wall);
        gain = hn::LoadU(floats, wall) * between(3, x);
      }
      for (int channel = 0; channel < 3; ++channel)
        hn::StoreU(between(channel, x) * (gain + 1.F), floats, tile.light_at(left + x, y) + channel * kPlane);
    }
  }
}

HWY_NOINLINE void develop_row(const float* light, glm::ivec2 first, std::span<std::uint32_t> pixels) {
  const hn::CappedTag<float, kWidestStrip> floats;
  const hn::RebindToSigned<decltype(floats)> ints;
  const std::size_t lanes = hn::Lanes(floats);
  for (std::size_t x = 0; x < pixels.size(); x += lanes) {
    auto red = hn::LoadU(floats, light + x);
    auto green = hn::LoadU(floats, light + kPlane + x);
    auto blue = hn::LoadU(floats, light + 2 * kPlane + x);
    if (!hn::AllTrue(floats, max(max(red, green), blue) <= hn::Set(floats, kShoulder)))
      compress(red, green, blue);
    develop(red, green, blue, dither_at(hn::Iota(floats, 0) + to_float(first.x + x), to_float(first.y)));
    const auto packed = hn::Set(ints, ~0xFFFFFF) | hn::ShiftLeft<16>(hn::NearestInt(red * 255.F)) |
                        hn::ShiftLeft<8>(hn::NearestInt(green * 255.F)) | hn::NearestInt(blue * 255.F);
    if (x + lanes <= pixels.size()) {
      hn::StoreU(packed, ints, reinterpret_cast<std::int32_t*>(&pixels[x]));
    } else {
      std::array<std::int32_t, kWidestStrip> last{};
      hn::StoreU(packed, ints, last.data());
      std::copy_n(last.begin(), pixels.size() - x, &pixels[x]);
    }
  }
}

void draw_lit(const Batch& batch, std::span<const Sprite* const> sprites, Tile tile) {
  struct Light {
    std::vector<float> planes = std::vector<float>(3 * kPlane * kTile.height);
  };
  tile.light = thread_own<Light>().planes.data() + kOverrun;
  draw_backdrop(batch.backdrop, tile);
  if (batch.style.lightbox != 0) {
    draw_sprites<Blend::kAbsorb>(sprites, tile);
  } else {
    draw_sprites<Blend::kOver>(sprites, tile);
  }
  const int left = tile.box.first.x;
  for (int y = tile.box.first.y; y < tile.box.end.y; ++y)
    develop_row(tile.light_at(left, y), {left, y},
                std::span(tile.pixels + y * tile.stride + left, tile.box.end.x - left));
}

void draw_flat(std::span<const Sprite> sprites, const Tile tile) {
  for (const Sprite& sprite : sprites) draw_sprite<Blend::kLighten>(sprite, tile);
}

}  // namespace
}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(draw_lit);
HWY_EXPORT(draw_flat);

void Rasteriser::draw_lit_tiles(const Batch& batch, std::uint32_t* pixels, int stride) {
  assert(batch.backdrop.size.width >= 2 && batch.backdrop.size.height >= 2);
  tiles_.sort(batch, kTile);
  const bool rough = batch.style.roughness > 0;
  const bool wall_known = batch.size == wall_size_ && same_wall(wall_material_, batch.style.material);
  if (rough) {
    wall_.resize(tiles_.count() * kTile.area());
    wall_size_ = batch.size;
    wall_material_ = batch.style.material;
  }
  balanced_for(tiles_.count(), 1, [&](int begin, int end) {
    std::vector<const Sprite*> sprites;
    for (int k = begin; k < end; ++k) {
      tiles_.list(k, sprites);
      float* wall = rough ? &wall_[k * kTile.area()] : nullptr;
      const Tile tile{tiles_.pixels_of(k), pixels, stride, batch.style.material, wall, wall_known};
      HWY_DYNAMIC_DISPATCH(draw_lit)(batch, sprites, tile);
    }
  });
}

void Rasteriser::draw(const Batch& batch, ColourPicture& picture) {
  const Size size = batch.size;
  assert(picture.size.width >= size.width && picture.size.height >= size.height);
  std::uint32_t* origin =
      picture.row((picture.size.height - size.height) / 2) + (picture.size.width - size.width) / 2;
  const std::uint32_t inversion = batch.style.negative != 0 ? 0xFFFFFFU : 0;
  if (batch.style.lit == 0 || picture.size != size)
    std::ranges::fill(picture.pixels, pack(batch.background) ^ inversion);
  if (batch.style.lit != 0) draw_lit_tiles(batch, origin, picture.size.width);
  parallel_for(size.height, 128, [&](int top, int bottom) {
    const Tile tile{{{0, top}, {size.width, bottom}}, origin, picture.size.width, batch.style.material};
    HWY_DYNAMIC_DISPATCH(draw_flat)(batch.flat, tile);
  });
  if (inversion == 0) return;
  for (std::uint32_t& pixel : picture.pixels) pixel ^= inversion;
}

}  // namespace sandreel
#endif
