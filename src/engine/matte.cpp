#include "engine/matte.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "field/patches.hpp"
#include "params/colours.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

bool is_strong(glm::vec3 colour) { return chroma_of(colour) > std::max(0.27F * level_of(colour), 0.1F); }

/// A unit vector, at right angles to grey.
glm::vec3 hue_axis(glm::vec3 colour) { return glm::normalize(colour - (colour.r + colour.g + colour.b) / 3); }

/// Measures how much of a ground's hue a colour has.
class HueKey {
 public:
  explicit HueKey(glm::vec3 ground)
      : along_(hue_axis(ground)),
        across_(glm::cross(along_, glm::normalize(glm::vec3(1)))),
        level_(level_of(ground)),
        green_(ground.g > 1.2F * ground.r && ground.g > ground.b),
        warm_(!green_ && ground.r > ground.b),
        full_(std::min(excess(ground) / level_, green_ ? 0.6F : 0.72F)) {}

  [[nodiscard]] float opacity(glm::vec3 colour) const {
    constexpr float kDarkest = 0.45F;  // of the ground's level: below it, a hue says less and less
    const float level = level_of(colour) / level_;
    const float purity = excess(colour) / (full_ * level_ * std::max(level, kDarkest));
    // People have little green in them. But skin is warm and clothes are dark blue, so those must be purer.
    const float strictness = warm_ ? 0.6F : (green_ ? 0 : std::clamp(4 - 5 * level, 0.F, 1.F));
    const float opaque_to = mix(0.4F, 0.72F, strictness);
    const float clear_from = mix(0.75F, 0.92F, strictness);
    return (clear_from - purity) / (clear_from - opaque_to);
  }
  [[nodiscard]] glm::vec3 without_spill(glm::vec3 colour) const {
    return glm::clamp(colour - along_ * std::max(glm::dot(colour, along_), 0.F), 0.F, 1.F);
  }

 private:
  /// It is positive within 48 degrees of the hue.
  [[nodiscard]] float excess(glm::vec3 colour) const {
    return glm::dot(colour, along_) - 0.9F * std::abs(glm::dot(colour, across_));
  }

  glm::vec3 along_;
  glm::vec3 across_;
  float level_;
  bool green_;
  bool warm_;
  float full_;  ///< The ground's excess, over its level.
};

/// `opacity` of a colour may lie beyond 0 and 1.
template <typename Opacity>
GreyPicture matte_of(const ColourPicture& picture, glm::ivec2 bars, Opacity opacity) {
  GreyPicture matte(picture.size);
  for (int y = bars.y; y < picture.size.height - bars.y; ++y) {
    std::transform(picture.row(y) + bars.x, picture.row(y) + picture.size.width - bars.x,
                   matte.row(y) + bars.x, [opacity](std::uint32_t pixel) {
                     return static_cast<std::uint8_t>(
                         std::clamp(static_cast<int>(255 * opacity(unpack(pixel))), 0, 255));
                   });
  }
  return matte;
}

/// Twice as wide and as high, bilinearly.
GreyPicture doubled(const GreyPicture& small) {
  const auto [width, height] = small.size;
  GreyPicture large({2 * width, 2 * height});
  std::vector<std::uint16_t> line(width + 2);
  for (int y = 0; y < large.size.height; ++y) {
    const std::uint8_t* far = small.row(std::clamp(y / 2 + (y % 2 == 0 ? -1 : 1), 0, height - 1));
    std::transform(small.row(y / 2), small.row(y / 2) + width, far, line.begin() + 1,
                   [](int nearer, int further) { return static_cast<std::uint16_t>(3 * nearer + further); });
    line.front() = line[1];
    line.back() = line[width];
    const std::uint16_t* in = line.data() + 1;
    std::uint8_t* out = large.row(y);
    for (std::ptrdiff_t x = 0; x < width; ++x) {
      out[2 * x] = static_cast<std::uint8_t>((3 * in[x] + in[x - 1]) / 16);
      out[2 * x + 1] = static_cast<std::uint8_t>((3 * in[x] + in[x + 1]) / 16);
    }
  }
  return large;
}

GreyPicture multiplied(GreyPicture picture, const GreyPicture& opacity) {
  assert(picture.size == opacity.size);
  std::ranges::transform(picture.pixels, opacity.pixels, picture.pixels.begin(),
                         [](int level, int alpha) { return static_cast<std::uint8_t>(level * alpha / 255); });
  return picture;
}

/// Raises what is dark and keeps its hue, since a dark suit in its own colour is lost against the wall.
glm::vec3 fill_lit(glm::vec3 colour) {
  constexpr float kBlackBecomes = 0.24F;
  constexpr float kGreying = 0.15F;  // or the noise in black would become colours
  const float brightness = to_float(brightness_of(pack(colour))) / 255;
  const float lift = kBlackBecomes * (1 - brightness);
  return glm::min(colour + (colour + kGreying) * (lift / (brightness + kGreying)), 1.F);
}

/// Over black. `at_outline` changes the colours that are near to what is transparent.
template <typename AtOutline>
ColourPicture composited(ColourPicture picture, const GreyPicture& matte, AtOutline at_outline) {
  const auto [width, height] = picture.size;
  const int reach = std::max(height / 90, 1);
  for (int y = 0; y < height; ++y) {
    const std::uint8_t* above = matte.row(std::max(y - reach, 0));
    const std::uint8_t* alpha = matte.row(y);
    const std::uint8_t* below = matte.row(std::min(y + reach, height - 1));
    std::uint32_t* row = picture.row(y);
    for (int x = 0; x < width; ++x) {
      if (alpha[x] == 0) {
        row[x] = 0xFF000000U;
        continue;
      }
      const bool outline = std::min({alpha[x], above[x], below[x], alpha[std::max(x - reach, 0)],
                                     alpha[std::min(x + reach, width - 1)]}) < 255;
      const glm::vec3 colour = unpack(row[x]);
      row[x] = pack(fill_lit(outline ? at_outline(colour) : colour) * (to_float(alpha[x]) / 255));
    }
  }
  return picture;
}

template <typename Opacity, typename AtOutline>
Frame cut_out(Frame frame, Opacity opacity, AtOutline at_outline) {
  const glm::ivec2 bars = frame.bars / 2;
  const GreyPicture matte = matte_of(*frame.colour, bars, opacity);
  const auto within =
      static_cast<std::ptrdiff_t>(Size{matte.size.width - 2 * bars.x, matte.size.height - 2 * bars.y}.area());
  const std::ptrdiff_t opaque = std::ranges::count_if(matte.pixels, [](int alpha) { return alpha >= 128; });
  if (50 * (within - opaque) < within) return frame;
  GreyPicture shape = doubled(matte);
  frame.picture = std::make_shared<const GreyPicture>(multiplied(*frame.picture, shape));
  frame.colour = std::make_shared<const ColourPicture>(composited(*frame.colour, matte, at_outline));
  frame.keyed = !frame.shape;
  frame.shape =
      std::make_shared<const GreyPicture>(frame.shape ? multiplied(*frame.shape, shape) : std::move(shape));
  return frame;
}

}  // namespace

Frame without_ground(const Frame& frame, glm::vec3 ground) {
  if (is_strong(ground)) {
    const HueKey key(ground);
    return cut_out(
        frame, [key](glm::vec3 colour) { return key.opacity(colour); },
        [key](glm::vec3 colour) { return key.without_spill(colour); });
  }
  constexpr float kClearWithin = 0.05F;  // in each channel
  constexpr float kOpaqueFrom = 0.15F;
  return cut_out(
      frame,
      [ground](glm::vec3 colour) {
        return (level_of(glm::abs(colour - ground)) - kClearWithin) / (kOpaqueFrom - kClearWithin);
      },
      [](glm::vec3 colour) { return colour; });
}

bool same_hue(glm::vec3 one, glm::vec3 other) {
  return is_strong(one) && is_strong(other) && glm::dot(hue_axis(one), hue_axis(other)) > 0.85F;
}

}  // namespace sandreel
