#include <memory>
#include <optional>

#include "draw/rasteriser.hpp"
#include "draw/renderer.hpp"
#include "draw/sprites.hpp"
#include "opengl/objects.hpp"

namespace sandreel {
namespace {

class CpuRenderer final : public Renderer {
 public:
  [[nodiscard]] std::string_view name() const override { return "cpu"; }

  void draw(const Scene& scene, ColourPicture& target) override {
    builder_.build(scene);
    rasteriser_.draw(builder_.batch, target);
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
  BatchBuilder builder_;
  Rasteriser rasteriser_;
  ColourPicture picture_;
  std::optional<GlCanvas> canvas_;  ///< Only a window needs OpenGL.
};

}  // namespace

std::unique_ptr<Renderer> make_cpu_renderer() { return std::make_unique<CpuRenderer>(); }

}  // namespace sandreel
