#include "draw/lit_rasteriser.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cassert>
#include <cstring>
#include <span>
#include <utility>

#include "support/parallel.hpp"

#ifndef SANDREEL_LIT_BANDS
#define SANDREEL_LIT_BANDS
namespace sandreel {

/// The picture is drawn in bands of rows, so that its light stays in the cache.
constexpr int kBandRows = 24;

/// The pixels [min, max) that a sprite may touch.
struct PixelBox {
  glm::ivec2 min;
  glm::ivec2 max;
};

inline PixelBox bounds_of(const LitSprite& sprite, Size size) {
  const bool chip = sprite.shape == kMineralShape;
  const glm::vec2 tail = sprite.head - (chip ? glm::vec2(0) : glm::vec2(sprite.form) * sprite.form.z);
  const float reach = chip ? kMineralReach * sprite.radius : sprite.radius + sprite.form.z * sprite.form.w;
  const glm::vec2 limit(size.width, size.height);
  return {glm::clamp(glm::min(sprite.head, tail) - reach, glm::vec2(0), limit),
          glm::clamp(glm::max(sprite.head, tail) + reach + 1.F, glm::vec2(0), limit)};
}

}  // namespace sandreel
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "draw/lit_rasteriser.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set

#include "draw/shading_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {
namespace {

constexpr int kWidestStrip = 16;

/// The linear light of a band. Each row holds its red, green and blue, each with room for a vector to run
/// over.
struct Band {
  float* values;
  std::ptrdiff_t plane;
  int top;
  int bottom;

  [[nodiscard]] float* row(int y) const { return values + 3 * plane * (y - top); }
};

template <int kShape, typename Real>
HWY_INLINE void shade(const LitSprite& sprite, Real x, Real y, Real& coverage, Real& light) {
  if constexpr (kShape == kMineralShape) {
    shade_mineral(x, y, x * sprite.form.x + y * sprite.form.y, x * sprite.form.z + y * sprite.form.w,
                  sprite.radius, sprite.cuts, sprite.sun, coverage, light);
  } else if constexpr (kShape == kHaloShape) {
    coverage = cover_halo(x, y, sprite.radius);
  } else {
    coverage =
        cover_streak(x, y, sprite.radius, {sprite.form.x, sprite.form.y}, sprite.form.z, sprite.form.w);
    if constexpr (kShape == kBallShape) light = shade_ball(x, y, sprite.radius, sprite.sun);
    if constexpr (kShape == kBlurShape) coverage = coverage * shade_blur(x, y, sprite.radius);
  }
}

/// Does what shaders/lit.frag and its blending do, in strips of up to `kLanes` pixels across.
template <int kLanes, int kShape, bool kAbsorbing>
HWY_INLINE void draw_shape(const LitSprite sprite, PixelBox box, Band band) {
  const hn::CappedTag<float, kLanes> floats;
  for (int left = box.min.x; left < box.max.x; left += static_cast<int>(hn::Lanes(floats))) {
    const auto x = hn::Iota(floats, 0) + (to_float(left) + 0.5F - sprite.head.x);
    auto y = hn::Set(floats, to_float(box.min.y) + 0.5F - sprite.head.y);
    float* pixels = band.row(box.min.y) + left;
    for (int row = box.min.y; row < box.max.y; ++row, y = y + 1.F) {
      auto coverage = hn::Zero(floats);
      auto light = hn::Set(floats, 1);
      shade<kShape>(sprite, x, y, coverage, light);
      const auto given = coverage * (kAbsorbing ? min(light, 1.F) : light);
      const auto kept = coverage * -sprite.opacity + 1.F;
      for (const float channel : {sprite.colour.r, sprite.colour.g, sprite.colour.b}) {
        const auto old = hn::LoadU(floats, pixels);
        hn::StoreU(kAbsorbing ? old - old * given * channel : old * kept + given * channel, floats, pixels);
        pixels += band.plane;
      }
    }
  }
}

template <int kLanes, bool kAbsorbing>
HWY_INLINE void draw_any_shape(const LitSprite& sprite, PixelBox box, Band band) {
  switch (sprite.shape) {
    case kMineralShape: return draw_shape<kLanes, kMineralShape, kAbsorbing>(sprite, box, band);
    case kBallShape: return draw_shape<kLanes, kBallShape, kAbsorbing>(sprite, box, band);
    case kBlurShape: return draw_shape<kLanes, kBlurShape, kAbsorbing>(sprite, box, band);
    case kHaloShape: return draw_shape<kLanes, kHaloShape, kAbsorbing>(sprite, box, band);
    default: return draw_shape<kLanes, kStreakShape, kAbsorbing>(sprite, box, band);
  }
}

template <bool kAbsorbing>
HWY_NOINLINE void draw_sprites(const LitBatch& batch, std::span<const int> sprites, Band band) {
  for (const int index : sprites) {
    const LitSprite& sprite = batch.sprites[index];
    PixelBox box = bounds_of(sprite, batch.size);
    box.min.y = std::max(box.min.y, band.top);
    box.max.y = std::min(box.max.y, band.bottom);
    if (box.max.x - box.min.x > kWidestStrip / 2) {
      draw_any_shape<kWidestStrip, kAbsorbing>(sprite, box, band);
    } else {
      draw_any_shape<kWidestStrip / 2, kAbsorbing>(sprite, box, band);
    }
  }
}

/// Bilinear, as a texture is. Each row of cells is stretched once for all the pixels near it.
HWY_NOINLINE void draw_backdrop(const Backdrop& backdrop, int width, Band band) {
  const glm::vec2 scale = glm::vec2(backdrop.size.width, backdrop.size.height) / backdrop.extent;
  const auto locate = [&](int pixel, int axis, int cells) HWY_ATTR {
    const float at = std::clamp((to_float(pixel) + 0.5F - backdrop.origin[axis]) * scale[axis] - 0.5F, 0.F,
                                to_float(cells - 1));
    const int first = std::min(static_cast<int>(at), cells - 2);
    return std::pair{first, at - to_float(first)};
  };
  std::vector<std::pair<int, float>> columns(width);
  for (int x = 0; x < width; ++x) columns[x] = locate(x, 0, backdrop.size.width);
  std::vector<float> upper(3 * band.plane);
  std::vector<float> lower = upper;
  const auto stretch = [&](int row) HWY_ATTR {
    upper.swap(lower);
    const glm::vec3* cells = &backdrop.cells[static_cast<std::size_t>(row) * backdrop.size.width];
    for (int x = 0; x < width; ++x) {
      const auto [first, fraction] = columns[x];
      for (int channel = 0; channel < 3; ++channel)
        lower[channel * band.plane + x] = mix(cells[first][channel], cells[first + 1][channel], fraction);
    }
  };
  for (int y = band.top, lower_row = -1; y < band.bottom; ++y) {
    const auto [first, fraction] = locate(y, 1, backdrop.size.height);
    for (lower_row = std::max(lower_row, first - 1); lower_row <= first;) stretch(++lower_row);
    float* out = band.row(y);
    for (std::size_t k = 0; k < upper.size(); ++k) out[k] = mix(upper[k], lower[k], fraction);
  }
}

HWY_NOINLINE void develop_row(const float* light, std::ptrdiff_t plane, int y,
                              std::span<std::uint32_t> pixels) {
  const hn::CappedTag<float, kWidestStrip> floats;
  const hn::RebindToSigned<decltype(floats)> ints;
  const std::size_t lanes = hn::Lanes(floats);
  for (std::size_t x = 0; x < pixels.size(); x += lanes) {
    auto red = hn::LoadU(floats, light + x);
    auto green = hn::LoadU(floats, light + plane + x);
    auto blue = hn::LoadU(floats, light + 2 * plane + x);
    if (!hn::AllTrue(floats, max(max(red, green), blue) <= hn::Set(floats, kShoulder)))
      compress(red, green, blue);
    develop(red, green, blue, dither_at(hn::Iota(floats, 0) + to_float(x), to_float(y)));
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

}  // namespace

/// `origin` is the batch's upper left pixel, in rows that are `stride` apart.
void draw_lit_band(const LitBatch& batch, std::span<const int> sprites, int top, std::uint32_t* origin,
                   std::ptrdiff_t stride) {
  thread_local std::vector<float> values;
  const std::ptrdiff_t plane = batch.size.width + kWidestStrip;
  values.resize(3 * plane * kBandRows);
  const Band band{values.data(), plane, top, std::min(top + kBandRows, batch.size.height)};
  draw_backdrop(batch.backdrop, batch.size.width, band);
  batch.absorbing ? draw_sprites<true>(batch, sprites, band) : draw_sprites<false>(batch, sprites, band);
  for (int y = band.top; y < band.bottom; ++y)
    develop_row(band.row(y), plane, y, std::span(origin + y * stride, batch.size.width));
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(draw_lit_band);

void rasterise(const LitBatch& batch, ColourPicture& picture) {
  assert(picture.size.width >= batch.size.width && picture.size.height >= batch.size.height);
  assert(batch.backdrop.size.width >= 2 && batch.backdrop.size.height >= 2);
  std::vector<std::vector<int>> bands((batch.size.height + kBandRows - 1) / kBandRows);
  for (int k = 0; k < count_of(batch.sprites); ++k) {
    const auto [min, max] = bounds_of(batch.sprites[k], batch.size);
    if (min.x >= max.x || min.y >= max.y) continue;
    for (int band = min.y / kBandRows; band * kBandRows < max.y; ++band) bands[band].push_back(k);
  }
  std::uint32_t* origin = picture.row((picture.size.height - batch.size.height) / 2) +
                          (picture.size.width - batch.size.width) / 2;
  balanced_for(count_of(bands), 1, [&](int begin, int end) {
    for (int band = begin; band < end; ++band)
      HWY_DYNAMIC_DISPATCH(draw_lit_band)(batch, bands[band], band * kBandRows, origin, picture.size.width);
  });
}

}  // namespace sandreel
#endif
