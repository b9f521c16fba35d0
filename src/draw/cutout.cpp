#include "draw/cutout.hpp"

#include <glm/common.hpp>

#include <algorithm>

#include "draw/lit_rasteriser.hpp"
#include "draw/rasteriser.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {

constexpr float kClearLight = 0.75F;    // behind the second picture: the most that is not compressed
constexpr float kDitherAlpha = 0.012F;  // so much is noise

class Uncoloured final : public ParticleHandle {
 public:
  explicit Uncoloured(const HostParticles& host) : host_{host.particles, host.trails, {}} {}
  [[nodiscard]] const HostParticles& read() const override { return host_; }

 private:
  HostParticles host_;
};

float brightest(glm::vec3 colour) { return std::max({colour.r, colour.g, colour.b}); }

/// `separate` takes a pixel of each picture, and gives a colour and its alpha. Clear pixels get the sand's
/// colour, so that nothing dark seeps into an edge when the picture is scaled or compressed.
template <typename Separate>
void combine(const Look& look, const ColourPicture& second, ColourPicture& target, Separate separate) {
  const std::uint32_t clear = pack(shades_of(look)[kShades / 2]) & 0xFFFFFFU;
  parallel_for(count_of(target.pixels), 1 << 16, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) {
      const glm::vec4 pixel = separate(target.pixels[k], second.pixels[k]);
      const float alpha = std::clamp((pixel.a - kDitherAlpha) / (1 - 2 * kDitherAlpha), 0.F, 1.F);
      const auto level = static_cast<std::uint32_t>(round_to_int(255 * alpha));
      target.pixels[k] =
          level == 0 ? clear : (pack(glm::clamp(glm::vec3(pixel), 0.F, 1.F)) & 0xFFFFFFU) | level << 24U;
    }
  });
}

glm::vec4 unmultiplied(glm::vec3 colour, float alpha) {
  return {colour / std::max(alpha, kDitherAlpha), alpha};
}

}  // namespace

void CutoutRenderer::draw_flat(const Scene& scene, ColourPicture& target) {
  build_sprites(scene, flat_);
  const bool negative = flat_.negative;
  flat_.background = {};
  flat_.negative = false;
  rasterise(flat_, target);

  Look white = scene.look;
  white.colours = {0xFFFFFF};
  white.background = {0};
  white.relief = white.exposure = 0;
  white.contrast = 1;
  Snapshot plain = scene.snapshot;
  plain.handle = std::make_shared<Uncoloured>(scene.snapshot.handle->read());
  build_sprites({plain, scene.progress, white, scene.framing}, flat_);
  rasterise(flat_, second_);
  combine(scene.look, second_, target, [negative](std::uint32_t drawn, std::uint32_t cover) {
    const glm::vec4 pixel = unmultiplied(unpack(drawn), brightest(unpack(cover)));
    return glm::vec4(drawn_colour(pixel, negative), pixel.a);
  });
}

void CutoutRenderer::draw_lit(const Scene& scene, ColourPicture& target) {
  const bool lightbox = scene.look.lighting == Lighting::kLightbox;
  Look bare = scene.look;
  bare.background = {lightbox ? 0xFFFFFFU : 0};
  const Scene bare_scene{scene.snapshot, scene.progress, bare, scene.framing};
  std::ranges::fill(target.pixels, 0);
  const LitBatch& batch = lit_.build(bare_scene);
  if (lightbox) {
    // Its sand only takes light away, so it is whatever gives the same over white.
    const std::uint32_t open = pack(to_srgb(glm::vec3(kClearLight)));
    std::ranges::fill(second_.pixels, open);
    rasterise(lit_.what_is_hidden(bare_scene, kClearLight), second_);
    return combine(scene.look, second_, target, [open](std::uint32_t /*drawn*/, std::uint32_t passed) {
      const glm::vec3 taken = glm::max(1.F - unpack(passed) / unpack(open), 0.F);
      const glm::vec4 pixel = unmultiplied(taken, brightest(taken));
      return glm::vec4(1.F - glm::vec3(pixel), pixel.a);
    });
  }
  rasterise(batch, target);
  std::ranges::fill(second_.pixels, pack(to_srgb(glm::vec3(kClearLight))));
  rasterise(lit_.what_is_hidden(bare_scene, kClearLight), second_);
  combine(scene.look, second_, target,
          [glow = scene.look.lighting == Lighting::kGlow](std::uint32_t drawn, std::uint32_t passed) {
            const float hidden = 1 - linear_colour(passed).g / kClearLight;
            // A glow is light that hides nothing, so it is whatever gives the same over black.
            if (glow) return unmultiplied(unpack(drawn), std::max(hidden, brightest(unpack(drawn))));
            const glm::vec3 light = linear_colour(drawn);
            const glm::vec4 pixel = unmultiplied(light, std::max(hidden, brightest(light)));
            return pixel.a < kDitherAlpha ? pixel
                                          : glm::vec4(to_srgb(glm::min(glm::vec3(pixel), 1.F)), pixel.a);
          });
}

void CutoutRenderer::draw(const Scene& scene, ColourPicture& target) {
  if (second_.size != target.size) second_ = ColourPicture(target.size);
  scene.look.lighting == Lighting::kFlat ? draw_flat(scene, target) : draw_lit(scene, target);
}

}  // namespace sandreel
