#include "draw/stamps.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "support/numeric.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "draw/stamps.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set

#include "draw/shading_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {
namespace {

/// Fills the planes, whose rows are `size.x` long, with the pixels from `first` on.
void shade_pixels(const Sprite& sprite, const Material& material, glm::ivec2 first, glm::ivec2 size,
                  std::array<std::vector<float>, 3>& planes) {
  const hn::CappedTag<float, StampCache::kStrip> floats;
  for (int row = 0; row < size.y; ++row) {
    const auto y = hn::Set(floats, to_float(first.y + row) + 0.5F - sprite.head.y);
    for (int column = 0; column < size.x; column += static_cast<int>(hn::Lanes(floats))) {
      const auto x = hn::Iota(floats, 0) + (to_float(first.x + column) + 0.5F - sprite.head.x);
      auto coverage = hn::Zero(floats);
      auto light = coverage;
      auto pale = coverage;
      shade_lit(sprite, material, sprite.shape, x, y, coverage, light, pale);
      hn::StoreU(coverage, floats, &planes[0][row * size.x + column]);
      hn::StoreU(light, floats, &planes[1][row * size.x + column]);
      hn::StoreU(pale, floats, &planes[2][row * size.x + column]);
    }
  }
}

}  // namespace
}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {
namespace {

constexpr float kFaintest = 1.F / 1024;  // a stamp is cropped to the pixels that it covers more

int strips_for(int pixels) { return (pixels + StampCache::kStrip - 1) / StampCache::kStrip; }

bool same_fines(const Material& one, const Material& other) {
  return one.height == other.height && one.to_sun == other.to_sun && one.spacing == other.spacing &&
         one.reach == other.reach && one.density == other.density && one.shutter == other.shutter;
}

}  // namespace

HWY_EXPORT(shade_pixels);

void StampCache::use(const Material& material) {
  if (!stamps_.empty() && same_fines(material_, material)) return;
  material_ = material;
  stamps_.assign(kStamps, {});
  values_.clear();
}

StampCache::Stamp StampCache::shade(Sprite sprite) {
  sprite.head = glm::fract(sprite.head);
  const glm::vec4 bounds = bounds_of(sprite);
  const glm::ivec2 first = glm::floor(glm::vec2(bounds) + 0.1F);
  const glm::ivec2 extent = glm::ivec2(glm::ceil(glm::vec2(bounds.z, bounds.w) - 0.1F)) - first;
  const glm::ivec2 size(kStrip * strips_for(extent.x), extent.y);
  std::array<std::vector<float>, 3> planes;
  planes.fill(std::vector<float>(static_cast<std::size_t>(size.x) * size.y));
  HWY_DYNAMIC_DISPATCH(shade_pixels)(sprite, material_, first, size, planes);

  glm::ivec2 begin = size;
  glm::ivec2 end(0);
  for (int y = 0; y < extent.y; ++y) {
    for (int x = 0; x < extent.x; ++x) {
      if (planes[0][y * size.x + x] < kFaintest) continue;
      begin = glm::min(begin, {x, y});
      end = glm::max(end, {x + 1, y + 1});
    }
  }
  begin = glm::min(begin, end);
  const Stamp stamp{static_cast<std::int16_t>(first.x + begin.x),
                    static_cast<std::int16_t>(first.y + begin.y),
                    static_cast<std::int16_t>(strips_for(end.x - begin.x)),
                    static_cast<std::int16_t>(end.y - begin.y), count_of(values_)};
  for (int left = begin.x; left < end.x; left += kStrip) {
    for (int y = begin.y; y < end.y; ++y) {
      for (int plane = 0; plane < planes_of(sprite.shape); ++plane) {
        for (int x = left; x < left + kStrip; ++x) {
          const float value = x < end.x ? kUnit * planes[plane][y * size.x + x] : 0;
          assert(std::abs(value) < std::numeric_limits<std::int16_t>::max());
          values_.push_back(static_cast<std::int16_t>(value + std::copysign(0.5F, value)));
        }
      }
    }
  }
  return stamp;
}

}  // namespace sandreel
#endif
