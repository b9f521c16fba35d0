#include "draw/cutout.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "params/colours.hpp"
#include "support/numeric.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {

constexpr float kClearLight = 0.75F;    // behind a lit matte: the most that is not compressed
constexpr float kDitherAlpha = 0.012F;  // so much is noise

glm::vec4 unmultiplied(glm::vec3 colour, float alpha) {
  return {colour / std::max(alpha, kDitherAlpha), alpha};
}

/// A colour and its alpha, from a pixel of each picture. `open` is the matte where nothing is.
glm::vec4 separate(Lighting lighting, std::uint32_t drawn, std::uint32_t matte, glm::vec3 open) {
  if (lighting == Lighting::kFlat) return unmultiplied(unpack(drawn), brightest(unpack(matte)));
  if (lighting == Lighting::kLightbox) {
    // Its sand only takes light away, so it is whatever gives the same over white.
    const glm::vec3 taken = glm::max(1.F - unpack(matte) / open, 0.F);
    return unmultiplied(taken, brightest(taken));
  }
  const float hidden = 1 - linear_colour(matte).g / kClearLight;
  // A glow is light that hides nothing, so it is whatever gives the same over black.
  const glm::vec3 colour = lighting == Lighting::kGlow ? unpack(drawn) : linear_colour(drawn);
  const glm::vec4 pixel = unmultiplied(colour, std::max(hidden, brightest(colour)));
  if (lighting == Lighting::kGlow || pixel.a < kDitherAlpha) return pixel;
  return {to_srgb(glm::min(glm::vec3(pixel), 1.F)), pixel.a};
}

}  // namespace

void CutoutRenderer::draw(const Scene& scene, ColourPicture& target) {
  const Lighting lighting = scene.look.lighting;
  const bool lightbox = lighting == Lighting::kLightbox;
  Look bare = scene.look;
  if (lighting != Lighting::kFlat) bare.background = {lightbox ? 0xFFFFFFU : 0};
  builder_.build({scene.snapshot, scene.progress, bare, scene.framing});
  Batch& batch = builder_.batch;
  if (lighting != Lighting::kFlat) batch.flat.clear();  // overlays have no lit matte
  const bool negative = std::exchange(batch.style.negative, 0) != 0 || lightbox;
  batch.background = {};
  if (!lightbox) rasteriser_.draw(batch, target);
  builder_.make_matte(kClearLight);
  if (matte_.size != target.size) matte_ = ColourPicture(target.size);
  rasteriser_.draw(batch, matte_);

  // Clear pixels get the sand's colour, so that nothing dark seeps into an edge that is scaled or compressed.
  const std::uint32_t clear = pack(shades_of(scene.look)[kShades / 2]) & 0xFFFFFFU;
  const glm::vec3 open = unpack(pack(batch.background));
  parallel_for(count_of(target.pixels), 1 << 16, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) {
      const glm::vec4 pixel = separate(lighting, target.pixels[k], matte_.pixels[k], open);
      const glm::vec3 colour = inverted_if(negative, glm::clamp(glm::vec3(pixel), 0.F, 1.F));
      const float alpha = std::clamp((pixel.a - kDitherAlpha) / (1 - 2 * kDitherAlpha), 0.F, 1.F);
      const auto level = static_cast<std::uint32_t>(round_to_int(255 * alpha));
      target.pixels[k] = level == 0 ? clear : (pack(colour) & 0xFFFFFFU) | level << 24U;
    }
  });
}

}  // namespace sandreel
