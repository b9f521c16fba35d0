#include "viewer/painter.hpp"

#include "draw/cpu_renderer.hpp"

namespace sandreel {

Painter::Painter(const Window& window, RendererChoice choice) : window_(window) {
  // On software OpenGL, instanced sprites cost some twenty times what the rasteriser does.
  if (choice == RendererChoice::kGl || (choice == RendererChoice::kAuto && !window.software_gl()))
    gl_.emplace();
}

void Painter::paint(const Moment& moment, const Params& look, const Stage& stage) {
  const Size frame = window_.size_in_pixels();
  const auto region = [&](glm::ivec2 corner, Size size) {
    return Region{{corner.x, frame.height - corner.y - size.height}, size};
  };
  const Snapshot* snapshot = moment.state.snapshot.get();
  const Region place = region(stage.corner, stage.framing.size);
  if (gl_ || snapshot == nullptr || place.size != frame) clear_framebuffer(background_colour(look));
  if (snapshot == nullptr) return;

  compose(*snapshot, moment.progress, look, stage.framing, scene_);
  if (gl_) {
    gl_->draw(scene_, place.corner);
  } else {
    if (picture_.size != place.size) picture_ = ColourPicture(place.size);
    rasterise(scene_, picture_);
    canvas_.upload(picture_);
    canvas_.show(place);
  }
  if (stage.reference && snapshot->reference) {
    reference_.upload(*snapshot->reference);
    reference_.show(region(stage.reference->corner, stage.reference->size));
  }
}

ColourPicture Painter::photograph(bool whole_window) {
  if (whole_window) return read_framebuffer({{0, 0}, window_.size_in_pixels()});
  if (!gl_) return picture_;
  ColourPicture picture(scene_.size);
  canvas_.capture(*gl_, scene_, picture);
  return picture;
}

}  // namespace sandreel
