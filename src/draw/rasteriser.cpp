#include "draw/rasteriser.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cassert>

#include "support/numeric.hpp"
#include "support/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "draw/rasteriser.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The pixels that a sprite touches: those whose centre is less than half a pixel outside it.
struct Box {
  int left, right, top, bottom;
};

/// Scales a colour by a strength from 0 to 256, and keeps the brighter of it and the pixel in each channel.
template <typename Ints>
HWY_INLINE void lighten(Ints ints, hn::Vec<Ints> strength, glm::ivec3 colour, std::int32_t* pixels) {
  const auto old = hn::LoadU(ints, pixels);
#if HWY_TARGET == HWY_SCALAR  // which cannot split a lane into smaller ones
  const auto channel = [&](int level, int shift) {
    const auto scaled = hn::ShiftLeftSame(hn::ShiftRight<8>(strength * hn::Set(ints, level)), shift);
    return hn::Max(scaled, old & hn::Set(ints, 0xFF << shift));
  };
  const auto opaque = hn::Set(ints, ~0xFFFFFF);
  hn::StoreU(opaque | channel(colour.r, 16) | channel(colour.g, 8) | channel(colour.b, 0), ints, pixels);
#else
  const hn::Repartition<std::uint16_t, Ints> halves;
  const hn::Repartition<std::uint8_t, Ints> bytes;
  const auto twice = hn::BitCast(halves, strength | hn::ShiftLeft<16>(strength));
  const auto red_blue =
      hn::ShiftRight<8>(twice * hn::BitCast(halves, hn::Set(ints, colour.r << 16 | colour.b)));
  const auto green = (twice * hn::BitCast(halves, hn::Set(ints, colour.g))) & hn::Set(halves, 0xFF00);
  hn::StoreU(hn::BitCast(ints, hn::Max(hn::BitCast(bytes, red_blue | green), hn::BitCast(bytes, old))), ints,
             pixels);
#endif
}

/// Shades as shaders/grain.frag does, in strips of up to `Lanes` pixels across.
template <int Lanes, bool Streak>
HWY_INLINE void draw_sprite(Light light, Sprite sprite, Box box, Canvas canvas) {
  const hn::CappedTag<float, Lanes> floats;
  const hn::RebindToSigned<decltype(floats)> ints;
  const auto broadcast = [&](float value) HWY_ATTR { return hn::Set(floats, value); };
  const int lanes = static_cast<int>(hn::Lanes(floats));
  const float inverse = 1 / (sprite.widest() + 0.5F);
  const glm::vec2 slope = light.slope * (256 * inverse);
  const float falloff = light.falloff * 256 * inverse * inverse;
  const glm::ivec3 colour(sprite.colour * 255.F + 0.5F);

  for (int column = box.left; column < box.right; column += lanes) {
    const int left = std::min(column, canvas.width - lanes);  // drawing a pixel twice does no harm
    const auto head_x = hn::Iota(floats, 0) + broadcast(to_float(left) + 0.5F - sprite.head.x);
    auto head_y = broadcast(to_float(box.top) + 0.5F - sprite.head.y);
    auto* pixels = reinterpret_cast<std::int32_t*>(canvas.origin + box.top * canvas.stride + left);
    for (int row = box.top; row < box.bottom; ++row, pixels += canvas.stride, head_y += broadcast(1)) {
      auto x = head_x;
      auto y = head_y;
      auto outer = broadcast(sprite.radius + 0.5F);
      if constexpr (Streak) {
        const auto along = hn::NegMulAdd(y, broadcast(sprite.heading.y), x * broadcast(-sprite.heading.x));
        const auto behind = hn::Min(hn::Max(along, broadcast(0)), broadcast(sprite.length));
        x = hn::MulAdd(behind, broadcast(sprite.heading.x), x);
        y = hn::MulAdd(behind, broadcast(sprite.heading.y), y);
        outer = hn::MulAdd(behind, broadcast(sprite.flare), outer);
      }
      const auto squared = hn::MulAdd(y, y, hn::MulAdd(x, x, broadcast(1e-9F)));
      const auto inside = hn::NegMulAdd(squared, hn::ApproximateReciprocalSqrt(squared), outer);
      const auto coverage = hn::Min(hn::Max(inside, broadcast(0)), broadcast(1));
      const auto tilt =
          hn::MulAdd(y, broadcast(slope.y), hn::MulAdd(x, broadcast(slope.x), broadcast(256 * light.level)));
      const auto strength = coverage * hn::NegMulAdd(squared, broadcast(falloff), tilt);
      lighten(ints, hn::NearestInt(strength), colour, pixels);
    }
  }
}

template <int Lanes>
HWY_INLINE void draw_sprite(Light light, const Sprite& sprite, Box box, Canvas canvas) {
  if (sprite.length > 0) {
    draw_sprite<Lanes, true>(light, sprite, box, canvas);
  } else {
    draw_sprite<Lanes, false>(light, sprite, box, canvas);
  }
}

}  // namespace

/// Draws rows [top, bottom) of the batch.
void draw_band(const SpriteBatch& batch, Canvas canvas, int top, int bottom) {
  const Light light = batch.light;
  for (const Sprite& sprite : batch.sprites) {
    const glm::vec2 tail = sprite.head - sprite.heading * sprite.length;
    const glm::ivec2 min(glm::min(sprite.head - sprite.radius, tail - sprite.widest()));
    const glm::ivec2 max(glm::max(sprite.head + sprite.radius, tail + sprite.widest()));
    const Box box{std::max(min.x, 0), std::min(max.x + 1, canvas.width), std::max(min.y, top),
                  std::min(max.y + 1, bottom)};
    if (box.top >= box.bottom) continue;
    if (box.right - box.left > 8 && canvas.width >= 16) {
      draw_sprite<16>(light, sprite, box, canvas);
    } else if (canvas.width >= 8) {
      draw_sprite<8>(light, sprite, box, canvas);
    } else {
      draw_sprite<1>(light, sprite, box, canvas);
    }
  }
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(draw_band);

void rasterise(const SpriteBatch& batch, ColourPicture& picture) {
  assert(picture.size.width >= batch.size.width && picture.size.height >= batch.size.height);
  if (!batch.over_picture) std::ranges::fill(picture.pixels, pack(batch.background));
  std::uint32_t* origin = picture.row((picture.size.height - batch.size.height) / 2) +
                          (picture.size.width - batch.size.width) / 2;
  parallel_for(batch.size.height, 128, [&](int top, int bottom) {
    HWY_DYNAMIC_DISPATCH(draw_band)(batch, {origin, picture.size.width, batch.size.width}, top, bottom);
  });
  if (!batch.negative) return;
  for (std::uint32_t& pixel : picture.pixels) pixel ^= 0xFFFFFFU;
}

}  // namespace sandreel
#endif
