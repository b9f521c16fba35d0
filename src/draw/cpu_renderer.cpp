#include <algorithm>
#include <optional>

#include "draw/lit_rasteriser.hpp"
#include "draw/rasteriser.hpp"
#include "draw/renderer.hpp"
#include "opengl/objects.hpp"

namespace sandreel {
namespace {

class CpuRenderer final : public Renderer {
 public:
  [[nodiscard]] std::string_view name() const override { return "cpu"; }

  void draw(const Scene& scene, ColourPicture& target) override {
    if (scene.look.lighting == Lighting::kFlat) {
      build_sprites(scene, batch_);
    } else {
      if (target.size != scene.framing.size)
        std::ranges::fill(target.pixels, pack(background_colour(scene.look)));
      rasterise(lit_.build(scene), target);
      build_overlays(scene, batch_);
    }
    rasterise(batch_, target);
  }

  void draw_in_window(const Scene& scene, glm::ivec2 corner) override {
    if (picture_.size != scene.framing.size) picture_ = ColourPicture(scene.framing.size);
    draw(scene, picture_);
    if (!canvas_) canvas_.emplace();
    canvas_->upload(picture_);
    canvas_->show({corner, picture_.size});
  }

  ColourPicture last_picture() override { return picture_; }

 private:
  SpriteBatch batch_;
  LitSprites lit_;
  ColourPicture picture_;
  std::optional<GlCanvas> canvas_;  ///< Only a window needs OpenGL.
};

}  // namespace

std::unique_ptr<Renderer> make_cpu_renderer() { return std::make_unique<CpuRenderer>(); }

}  // namespace sandreel
