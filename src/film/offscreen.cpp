#include "film/offscreen.hpp"

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/messages.hpp"

namespace sandreel {

OffscreenRenderer::OffscreenRenderer(const RenderOptions& options) : options_(options) {
  const bool asked = options.renderer == RendererChoice::kGl;
  if (options.renderer != RendererChoice::kCpu)
    gl_ = HeadlessGl::open(asked ? GlKind::kSoftware : GlKind::kHardware);
  if (asked && !gl_) throw Error("OpenGL is not available here; --renderer cpu draws the same picture");
}

const ColourPicture& OffscreenRenderer::draw(const Snapshot& snapshot, Size size) {
  if (picture_.size != size) picture_ = ColourPicture(size);
  const float aspect = snapshot.aspect;
  const Framing framing = snapshot.stats.pour && !options_.fill
                              ? box_in_frame(aspect, Framing{size})
                              : frame_box(aspect, size, options_.fill ? filling(aspect, size) : Camera{});
  const Scene scene{snapshot, 1, options_.params, framing};
  try {
    if (!renderer_) renderer_ = make_renderer(options_.renderer, gl_ != nullptr);
    renderer_->draw(scene, picture_);
  } catch (const Error& refusal) {
    if (options_.renderer != RendererChoice::kAuto) throw;
    print_message(fmt::format("drawing on the CPU instead: {}", refusal.what()));
    renderer_ = make_cpu_renderer();
    renderer_->draw(scene, picture_);
  }
  return picture_;
}

}  // namespace sandreel
