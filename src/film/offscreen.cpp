#include "film/offscreen.hpp"

#include "support/error.hpp"

namespace sandreel {

OffscreenRenderer::OffscreenRenderer(const RenderOptions& options) : options_(options) {
  const bool asked = options.renderer == RendererChoice::kGl;
  if (options.renderer != RendererChoice::kCpu)
    gl_ = HeadlessGl::open(asked ? GlKind::kSoftware : GlKind::kHardware);
  if (asked && !gl_) throw Error("OpenGL is not available here; --renderer cpu draws the same picture");
  renderer_ = make_renderer(options.renderer, gl_ != nullptr);
}

const ColourPicture& OffscreenRenderer::draw(const Snapshot& snapshot, Size size) {
  if (picture_.size != size) picture_ = ColourPicture(size);
  const float aspect = snapshot.aspect;
  const Framing framing = snapshot.stats.pour && !options_.fill
                              ? box_in_frame(aspect, Framing{size})
                              : frame_box(aspect, size, options_.fill ? filling(aspect, size) : Camera{});
  renderer_->draw({snapshot, 1, options_.params, framing}, picture_);
  return picture_;
}

}  // namespace sandreel
