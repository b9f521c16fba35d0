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

#include "params/colours.hpp"
#include "support/numeric.hpp"
#include "support/parallel.hpp"

#ifndef SANDREEL_RASTERISER_ONCE
#define SANDREEL_RASTERISER_ONCE
namespace sandreel {
namespace {

/// Light is gathered in bands of so many rows, which stay in the cache.
constexpr int kBandRows = 40;
constexpr int kOverrun = 16;  // pixels: the widest vector

/// Rows [top, bottom) of a batch.
struct Band {
  int top;
  int bottom;
  int width;
  std::uint32_t* pixels;  ///< The batch's upper left one.
  std::ptrdiff_t stride;
  Material material;
  float* wall = nullptr;  ///< Null if it is smooth. Its rows are a `plane` apart, from the batch's top one.
  bool wall_known = false;

  /// Linear light. Each row holds its red, green and blue, each with room for a vector to run over.
  float* light = nullptr;
  std::ptrdiff_t plane = 0;

  [[nodiscard]] float* row(int y) const { return light + 3 * plane * (y - top); }
};

/// The pixels [first, end) that a sprite may touch.
struct Box {
  glm::ivec2 first;
  glm::ivec2 end;

  [[nodiscard]] bool empty() const { return first.x >= end.x || first.y >= end.y; }
};

[[gnu::always_inline]] inline Box box_of(const Sprite& sprite, const Band& band) {
  const glm::ivec4 bounds = glm::clamp(bounds_of(sprite), -1e6F, 1e6F);  // so that an int holds them
  return {{std::max(bounds.x, 0), std::max(bounds.y, band.top)},
          {std::min(bounds.z + 1, band.width), std::min(bounds.w + 1, band.bottom)}};
}

/// The shading of parcels or sprays that are alike, for each of their pixels.
struct Stamp {
  glm::ivec2 first;  ///< From the pixel that holds the head.
  int strips = 0;    ///< Of kNarrowStrip pixels across.
  int rows = 0;
  std::size_t start = 0;  ///< In `Stamps::values`: by strip, then by row, then by plane.
  std::size_t end = 0;
};

/// One thread's stamps, each shaded when it is first needed.
struct Stamps {
  static constexpr float kLargestRadius = 16;  // larger sprites are too few to gain

  Material material{};
  std::vector<Stamp> stamps;
  std::vector<float> values;
};

bool has_stamp(const Sprite& sprite) {
  return sprite.shape >= kParcelShape && sprite.stretch >= 0 && sprite.radius <= Stamps::kLargestRadius;
}

[[gnu::always_inline]] inline void prefetch_stamp(const Sprite& sprite, const Stamps& known) {
  constexpr std::size_t kFloatsInLine = 16;
  if (sprite.shape != kParcelShape || !has_stamp(sprite)) return;
  const Stamp& stamp = known.stamps[static_cast<int>(sprite.stretch)];
  for (std::size_t k = stamp.start; k < stamp.end; k += kFloatsInLine) __builtin_prefetch(&known.values[k]);
}

bool same_wall(const Material& one, const Material& other) {
  return one.origin == other.origin && one.height == other.height && one.to_sun == other.to_sun;
}

bool same_fines(const Material& one, const Material& other) {
  return one.height == other.height && one.to_sun == other.to_sun && one.spacing == other.spacing &&
         one.reach == other.reach && one.density == other.density && one.shutter == other.shutter;
}

}  // namespace
}  // namespace sandreel
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "draw/rasteriser.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// What shaders/shading.glsl needs, to be compiled for vectors of pixels.
template <typename Value>
concept Pixels = requires(Value value) {
  value.raw;
};

#define SHADING          \
  template <Pixels Real> \
  HWY_INLINE
#define OUT(name) Real& name
#define INOUT(name) Real& name

SHADING Real all(float value) { return hn::Set(hn::DFromV<Real>(), value); }
SHADING Real operator+(Real one, float other) { return one + all<Real>(other); }
SHADING Real operator-(Real one, float other) { return one - all<Real>(other); }
SHADING Real operator*(Real one, float other) { return one * all<Real>(other); }
SHADING Real min(Real one, Real other) { return hn::Min(one, other); }
SHADING Real max(Real one, Real other) { return hn::Max(one, other); }
SHADING Real min(Real one, float other) { return hn::Min(one, all<Real>(other)); }
SHADING Real max(Real one, float other) { return hn::Max(one, all<Real>(other)); }
SHADING Real abs(Real value) { return hn::Abs(value); }
SHADING Real floor(Real value) { return hn::Floor(value); }
SHADING Real fract(Real value) { return value - hn::Floor(value); }
SHADING Real sqrt(Real value) { return hn::Sqrt(value); }
using sandreel::fract, sandreel::min, sandreel::sqrt;

/// As in shaders/prelude.glsl.
SHADING Real chance(Real whole) {
  const hn::RebindToSigned<hn::DFromV<Real>> ints;
  const hn::RebindToUnsigned<hn::DFromV<Real>> words;
  auto bits = hn::BitCast(words, hn::ConvertTo(ints, whole)) * hn::Set(words, 0x9E3779B1U);
  bits = (bits ^ hn::ShiftRight<15>(bits)) * hn::Set(words, 0x85EBCA6BU);
  return hn::ConvertTo(hn::DFromV<Real>(), hn::BitCast(ints, hn::ShiftRight<8>(bits))) * 0x1p-24F;
}

SHADING Real reciprocal(Real value) {
  const Real guess = hn::ApproximateReciprocal(value);
  return guess * hn::NegMulAdd(value, guess, all<Real>(2));
}

#include "shaders/shading.glsl"

#undef SHADING
#undef OUT
#undef INOUT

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
  const auto twice =
      hn::BitCast(halves, hn::TableLookupBytes(fixed, hn::LoadDup128(bytes, kLowHalves.data())));
  const auto red_blue =
      hn::ShiftRight<8>(twice * hn::BitCast(halves, hn::Set(ints, colour.r << 16 | colour.b)));
  const auto green = (twice * hn::BitCast(halves, hn::Set(ints, colour.g))) & hn::Set(halves, 0xFF00);
  hn::StoreU(hn::BitCast(ints, hn::Max(hn::BitCast(bytes, red_blue | green), hn::BitCast(bytes, old))), ints,
             pixels);
#endif
}

template <Blend kBlend, int kShape, Pixels Real>
HWY_INLINE void blend(const Sprite& sprite, const Band& band, Real coverage, Real light, Real pale,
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
  channel(sprite.colour.r, band.material.tint.r, values);
  channel(sprite.colour.g, band.material.tint.g, values + band.plane);
  channel(sprite.colour.b, band.material.tint.b, values + 2 * band.plane);
}

/// Does what shaders/sprite.frag and its blending do to the pixels of a box, in strips of `kLanes`
/// across.
template <Blend kBlend, int kLanes, int kShape>
HWY_INLINE void draw_shape(const Sprite sprite, Box box, const Band band) {
  const hn::CappedTag<float, kLanes> floats;
  for (int column = box.first.x; column < box.end.x; column += kLanes) {
    // Pixels have no room to run over, and lightening one twice does no harm.
    const int left = kBlend == Blend::kLighten ? std::min(column, band.width - kLanes) : column;
    const auto x = hn::Iota(floats, 0) + (to_float(left) + 0.5F - sprite.head.x);
    auto y = hn::Set(floats, to_float(box.first.y) + 0.5F - sprite.head.y);
    for (int row = box.first.y; row < box.end.y; ++row, y = y + 1.F) {
      auto coverage = hn::Zero(floats);
      auto light = hn::Set(floats, 1);
      if constexpr (kBlend == Blend::kLighten) {
        shade_flat(sprite, kShape, x, y, coverage, light);
        lighten(floats, coverage * light, sprite.colour * 255.F + 0.5F,
                reinterpret_cast<std::int32_t*>(band.pixels + row * band.stride + left));
      } else {
        auto pale = hn::Zero(floats);
        shade_lit(sprite, band.material, kShape, x, y, coverage, light, pale);
        blend<kBlend, kShape>(sprite, band, coverage, light, pale, band.row(row) + left);
      }
    }
  }
}

template <int kShape>
constexpr int kStampPlanes = kShape == kParcelShape ? 3 : 1;

template <int kShape>
HWY_NOINLINE Stamp shade_stamp(Sprite sprite, Stamps& known) {
  const hn::CappedTag<float, kNarrowStrip> floats;
  sprite.head = glm::fract(sprite.head);
  const glm::vec4 bounds = bounds_of(sprite);
  const glm::ivec2 first = glm::floor(glm::vec2(bounds) + 0.1F);
  const glm::ivec2 size = glm::ivec2(glm::ceil(glm::vec2(bounds.z, bounds.w) - 0.1F)) - first;
  Stamp stamp{first, (size.x + kNarrowStrip - 1) / kNarrowStrip, size.y, known.values.size()};
  stamp.end = stamp.start + std::size_t{1} * stamp.strips * stamp.rows * kStampPlanes<kShape> * kNarrowStrip;
  known.values.resize(stamp.end);
  float* values = &known.values[stamp.start];
  for (int strip = 0; strip < stamp.strips; ++strip) {
    const auto x = hn::Iota(floats, 0) + (to_float(first.x + strip * kNarrowStrip) + 0.5F - sprite.head.x);
    for (int row = 0; row < stamp.rows; ++row, values += kStampPlanes<kShape> * kNarrowStrip) {
      auto coverage = hn::Zero(floats);
      auto light = coverage;
      auto pale = coverage;
      shade_lit(sprite, known.material, kShape, x,
                hn::Set(floats, to_float(first.y + row) + 0.5F - sprite.head.y), coverage, light, pale);
      hn::StoreU(coverage, floats, values);
      if constexpr (kShape == kSprayShape) continue;
      hn::StoreU(light, floats, values + kNarrowStrip);
      hn::StoreU(pale, floats, values + 2 * kNarrowStrip);
    }
  }
  return stamp;
}

/// The same as `draw_shape`, but for the shading. Rows have room for a strip to run over at both ends.
template <Blend kBlend, int kShape>
HWY_INLINE void draw_stamp(const Sprite sprite, const Band& band, Stamps& known) {
  constexpr std::ptrdiff_t kRow = kStampPlanes<kShape> * kNarrowStrip;
  const hn::CappedTag<float, kNarrowStrip> floats;
  assert(sprite.stretch >= 0 && sprite.stretch < kStamps);
  Stamp& kept = known.stamps[static_cast<int>(sprite.stretch)];
  if (kept.rows == 0) kept = shade_stamp<kShape>(sprite, known);
  const Stamp stamp = kept;
  const Band rows = band;
  const glm::ivec2 first = glm::ivec2(sprite.head + 1024.F) - 1024 + stamp.first;
  const int top = std::max(first.y, rows.top);
  const int bottom = std::min(first.y + stamp.rows, rows.bottom);
  for (int strip = 0, left = first.x; strip < stamp.strips && left < rows.width;
       ++strip, left += kNarrowStrip) {
    if (left <= -kNarrowStrip) continue;
    const float* values = known.values.data() + stamp.start + (strip * stamp.rows + top - first.y) * kRow;
    float* pixels = rows.row(top) + left;
    for (int row = top; row < bottom; ++row, values += kRow, pixels += 3 * rows.plane) {
      if constexpr (kShape == kParcelShape) {
        blend<kBlend, kShape>(sprite, rows, hn::LoadU(floats, values),
                              hn::LoadU(floats, values + kNarrowStrip),
                              hn::LoadU(floats, values + 2 * kNarrowStrip), pixels);
      } else {
        blend<kBlend, kShape>(sprite, rows, hn::LoadU(floats, values), hn::Set(floats, 1), hn::Zero(floats),
                              pixels);
      }
    }
  }
}

template <Blend kBlend, int kLanes>
HWY_INLINE void draw_any_shape(const Sprite& sprite, Box box, const Band& band) {
  if constexpr (kBlend == Blend::kLighten) {
    if (sprite.shape == kDiscShape) return draw_shape<kBlend, kLanes, kDiscShape>(sprite, box, band);
    draw_shape<kBlend, kLanes, kDashShape>(sprite, box, band);
  } else {
    switch (sprite.shape) {
      case kParcelShape: return draw_shape<kBlend, kLanes, kParcelShape>(sprite, box, band);
      case kSprayShape: return draw_shape<kBlend, kLanes, kSprayShape>(sprite, box, band);
      case kMineralShape: return draw_shape<kBlend, kLanes, kMineralShape>(sprite, box, band);
      case kBallShape: return draw_shape<kBlend, kLanes, kBallShape>(sprite, box, band);
      case kBlurShape: return draw_shape<kBlend, kLanes, kBlurShape>(sprite, box, band);
      case kHaloShape: return draw_shape<kBlend, kLanes, kHaloShape>(sprite, box, band);
      default: return draw_shape<kBlend, kLanes, kStreakShape>(sprite, box, band);
    }
  }
}

template <Blend kBlend>
HWY_INLINE void draw_sprite(const Sprite& sprite, const Band& band) {
  const Box box = box_of(sprite, band);
  if (box.empty()) return;
  if constexpr (kBlend == Blend::kLighten) {
    if (band.width < kWidestStrip) return draw_shape<kBlend, 1, kDashShape>(sprite, box, band);
  }
  if constexpr (kWidestStrip > kNarrowStrip) {
    if (box.end.x - box.first.x > kNarrowStrip)
      return draw_any_shape<kBlend, kWidestStrip>(sprite, box, band);
  }
  draw_any_shape<kBlend, kNarrowStrip>(sprite, box, band);
}

template <Blend kBlend>
HWY_INLINE void draw_sprites(const Batch& batch, std::span<const int> sprites, const Band& band) {
  thread_local Stamps stamps;
  Stamps& known = stamps;
  if (known.stamps.empty() || !same_fines(known.material, band.material)) {
    known.material = band.material;
    known.stamps.assign(kStamps, {});
    known.values.clear();
  }
  for (std::size_t k = 0; k < sprites.size(); ++k) {
    if (k + 8 < sprites.size()) prefetch(batch.sprites[sprites[k + 8]]);
    if (k + 2 < sprites.size()) prefetch_stamp(batch.sprites[sprites[k + 2]], known);
    const Sprite& sprite = batch.sprites[sprites[k]];
    if (!has_stamp(sprite)) {
      draw_sprite<kBlend>(sprite, band);
    } else if (sprite.shape == kParcelShape) {
      draw_stamp<kBlend, kParcelShape>(sprite, band, known);
    } else {
      draw_stamp<kBlend, kSprayShape>(sprite, band, known);
    }
  }
}

/// Bilinear, as a texture is. Each row of cells is stretched once for all the pixels near it.
HWY_NOINLINE void draw_backdrop(const Backdrop& backdrop, const Band band) {
  const int width = band.width;
  const glm::vec2 scale = glm::vec2(backdrop.size.width, backdrop.size.height) / backdrop.extent;
  const auto locate = [&](int pixel, int axis, int cells) HWY_ATTR {
    const float at = std::clamp((to_float(pixel) + 0.5F - backdrop.origin[axis]) * scale[axis] - 0.5F, 0.F,
                                to_float(cells - 1));
    const int first = std::min(static_cast<int>(at), cells - 2);
    return std::pair{first, at - to_float(first)};
  };
  std::vector<std::pair<int, float>> columns(width);
  for (int x = 0; x < width; ++x) columns[x] = locate(x, 0, backdrop.size.width);
  std::vector<float> upper(4 * band.plane);
  std::vector<float> lower = upper;
  const auto stretch = [&](int row) HWY_ATTR {
    upper.swap(lower);
    const glm::vec4* cells = &backdrop.cells[static_cast<std::size_t>(row) * backdrop.size.width];
    for (int x = 0; x < width; ++x) {
      const auto [first, fraction] = columns[x];
      for (int channel = 0; channel < 4; ++channel)
        lower[channel * band.plane + x] = mix(cells[first][channel], cells[first + 1][channel], fraction);
    }
  };
  for (int y = band.top, lower_row = -1; y < band.bottom; ++y) {
    const auto [first, fraction] = locate(y, 1, backdrop.size.height);
    for (lower_row = std::max(lower_row, first - 1); lower_row <= first;) stretch(++lower_row);
    const hn::CappedTag<float, kWidestStrip> floats;
    const auto between = [&, share = fraction](std::ptrdiff_t k) HWY_ATTR {
      return hn::LoadU(floats, &upper[k]) * (1 - share) + hn::LoadU(floats, &lower[k]) * share;
    };
    for (int x = 0; x < width; x += static_cast<int>(hn::Lanes(floats))) {
      auto gain = hn::Zero(floats);
      if (band.wall != nullptr) {
        float* wall = band.wall + y * band.plane + x;
        if (!band.wall_known)
          hn::StoreU(shade_wall(band.material, hn::Iota(floats, 0) + (to_float(x) + 0.5F),
                                hn::Set(floats, to_float(y) + 0.5F)),
                     floats, wall);
        gain = hn::LoadU(floats, wall) * between(3 * band.plane + x);
      }
      for (int channel = 0; channel < 3; ++channel)
        hn::StoreU(between(channel * band.plane + x) * (gain + 1.F), floats,
                   band.row(y) + channel * band.plane + x);
    }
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

void draw_lit(const Batch& batch, std::span<const int> sprites, Band band) {
  thread_local std::vector<float> light;
  light.resize(3 * band.plane * kBandRows + kOverrun);
  band.light = light.data() + kOverrun;
  draw_backdrop(batch.backdrop, band);
  if (batch.style.lightbox != 0) {
    draw_sprites<Blend::kAbsorb>(batch, sprites, band);
  } else {
    draw_sprites<Blend::kOver>(batch, sprites, band);
  }
  for (int y = band.top; y < band.bottom; ++y)
    develop_row(band.row(y), band.plane, y, std::span(band.pixels + y * band.stride, band.width));
}

void draw_flat(std::span<const Sprite> sprites, const Band band) {
  for (const Sprite& sprite : sprites) draw_sprite<Blend::kLighten>(sprite, band);
}

}  // namespace
}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(draw_lit);
HWY_EXPORT(draw_flat);

void Rasteriser::draw(const Batch& batch, ColourPicture& picture) {
  const Size size = batch.size;
  assert(picture.size.width >= size.width && picture.size.height >= size.height);
  std::uint32_t* origin =
      picture.row((picture.size.height - size.height) / 2) + (picture.size.width - size.width) / 2;
  const auto rows = [&](int top, int bottom) {
    return Band{
        top, std::min(bottom, size.height), size.width, origin, picture.size.width, batch.style.material};
  };
  const std::uint32_t inversion = batch.style.negative != 0 ? 0xFFFFFFU : 0;
  if (batch.style.lit == 0 || picture.size != size)
    std::ranges::fill(picture.pixels, pack(batch.background) ^ inversion);
  if (batch.style.lit != 0) {
    assert(batch.backdrop.size.width >= 2 && batch.backdrop.size.height >= 2);
    std::vector<std::vector<int>> bands((size.height + kBandRows - 1) / kBandRows);
    for (int k = 0; k < batch.first_flat; ++k) {
      const Box box = box_of(batch.sprites[k], rows(0, size.height));
      if (box.empty()) continue;
      for (int band = box.first.y / kBandRows; band * kBandRows < box.end.y; ++band) bands[band].push_back(k);
    }
    const std::ptrdiff_t plane = size.width + kOverrun;
    const bool rough = batch.style.roughness > 0;
    const bool wall_known = size == wall_size_ && same_wall(wall_material_, batch.style.material);
    if (rough) {
      wall_.resize(plane * size.height);
      wall_size_ = size;
      wall_material_ = batch.style.material;
    }
    balanced_for(count_of(bands), 1, [&](int begin, int end) {
      for (int k = begin; k < end; ++k) {
        Band band = rows(k * kBandRows, (k + 1) * kBandRows);
        band.plane = plane;
        band.wall = rough ? wall_.data() : nullptr;
        band.wall_known = wall_known;
        HWY_DYNAMIC_DISPATCH(draw_lit)(batch, bands[k], band);
      }
    });
  }
  parallel_for(size.height, 128, [&](int top, int bottom) {
    HWY_DYNAMIC_DISPATCH(draw_flat)(std::span(batch.sprites).subspan(batch.first_flat), rows(top, bottom));
  });
  if (inversion == 0) return;
  for (std::uint32_t& pixel : picture.pixels) pixel ^= inversion;
}

}  // namespace sandreel
#endif
