#include "field/dye.hpp"

#include <glm/common.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "field/pyramid.hpp"

namespace sandreel {
namespace {

// In heights.
constexpr float kDyeSurround = 0.03F;
constexpr float kSmallestHole = 0.008F;

constexpr float kMostDyeGain = 2.2F;
constexpr float kDyeLevelling = 0.75F;  // the power of the gain that would make a shot's white full

glm::vec3 channels_of(std::uint32_t pixel) { return {pixel >> 16U & 255U, pixel >> 8U & 255U, pixel & 255U}; }

/// `level_of` takes a pixel. The grid's rows stay in the picture's order.
template <typename LevelOf>
Grid blurred_levels(const ColourPicture& picture, float blur, LevelOf level_of) {
  Grid levels(picture.size);
  for (int y = 0; y < levels.height(); ++y)
    std::transform(picture.row(y), picture.row(y) + levels.width(), levels.row(y), level_of);
  const int level = Pyramid::level_for(blur * to_float(levels.height()));
  Pyramid pyramid;
  pyramid.build(levels, level + 1);
  pyramid.blurred(level, levels);
  return levels;
}

/// White where there is sand. Pure blue is dim but is no shadow, so it goes by the strongest channel.
GreyPicture outline_of(const ColourPicture& picture, const DyeRule& rule) {
  const auto least = static_cast<std::uint32_t>(255 * rule.threshold);
  const Grid levels =
      blurred_levels(picture, kSmallestHole, [least, flip = rule.invert ? ~0U : 0U](std::uint32_t pixel) {
        pixel ^= flip;
        return std::max({pixel >> 16U & 255U, pixel >> 8U & 255U, pixel & 255U}) > least ? 254.F : 0.F;
      });
  GreyPicture outline(picture.size);
  for (int y = 0; y < levels.height(); ++y) std::copy_n(levels.row(y), levels.width(), outline.row(y));
  return outline;
}

/// A frame's colours come multiplied by its opacity.
ColourPicture as_if_opaque(ColourPicture picture, const GreyPicture& opacity) {
  assert(opacity.size == (Size{2 * picture.size.width, 2 * picture.size.height}));
  each_cell(picture.size, [&](std::ptrdiff_t x, int y) {
    const std::uint8_t* above = opacity.row(2 * y) + 2 * x;
    const std::uint8_t* below = opacity.row(2 * y + 1) + 2 * x;
    const int sum = above[0] + above[1] + below[0] + below[1];
    if (sum == 0 || sum == 4 * 255) return;
    const glm::uvec3 whole(glm::min(channels_of(picture.row(y)[x]) * (4 * 255 / to_float(sum)), 255.F));
    picture.row(y)[x] = whole.r << 16U | whole.g << 8U | whole.b;
  });
  return picture;
}

/// Detail that is finer than the grains would only make them misfits.
ColourPicture no_finer_than(Size grid, ColourPicture picture) {
  if (4 * picture.size.height < 5 * grid.height) return picture;
  ColourPicture coarse(grid);
  Grid levels(picture.size);
  for (const unsigned shift : {0U, 8U, 16U}) {
    each_cell(picture.size, [&](int x, int y) {
      levels.row(y)[x] = to_float(static_cast<int>(picture.row(y)[x] >> shift & 255U));
    });
    const Grid means = resample(levels, grid);
    each_cell(grid, [&](int x, int y) {
      coarse.row(y)[x] |= static_cast<std::uint32_t>(round_to_int(means.row(y)[x])) << shift;
    });
  }
  return coarse;
}

}  // namespace

Dyes make_dyes(const ColourPicture& picture, const GreyPicture* opacity, const DyeRule& rule, Size grid) {
  ColourPicture colours = no_finer_than(grid, opacity != nullptr ? as_if_opaque(picture, *opacity) : picture);
  Target target = make_rough_target(opacity != nullptr ? *opacity : outline_of(colours, rule), {}, grid);
  const float gain = opacity != nullptr ? 1 : std::min(std::pow(rule.white, -kDyeLevelling), kMostDyeGain);
  // The surround of an outline is not known.
  const float contrast = opacity != nullptr ? 0 : rule.local_contrast;
  const Grid surround = blurred_levels(colours, kDyeSurround,
                                       [](std::uint32_t pixel) { return to_float(brightness_of(pixel)); });
  for (int y = 0; y < surround.height(); ++y) {
    std::uint32_t* row = colours.row(y);
    std::transform(row, row + surround.width(), surround.row(y), row, [=](std::uint32_t pixel, float around) {
      const float detail = contrast * (to_float(brightness_of(pixel)) - around);
      const auto graded = [=](unsigned shift) {
        const float level = gain * (to_float(static_cast<int>(pixel >> shift & 255U)) + detail);
        return static_cast<std::uint32_t>(static_cast<int>(std::min(std::max(level, 1.F), 255.F))) << shift;
      };
      return graded(16) | graded(8) | graded(0);
    });
  }
  return {std::move(colours), std::move(target)};
}

}  // namespace sandreel
