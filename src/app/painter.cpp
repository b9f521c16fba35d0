#include "app/painter.hpp"

#include <algorithm>

#include "draw/cpu_renderer.hpp"

namespace sandreel {

Painter::Painter(const Window& window, RendererChoice choice) : window_(window) {
  // On software OpenGL, instanced sprites cost some twenty times what the rasteriser does.
  if (choice == RendererChoice::kGl || (choice == RendererChoice::kAuto && !window.software_gl()))
    gl_.emplace();
}

void Painter::paint(const Moment& moment, const Params& look, int covered) {
  const Size frame = window_.size_in_pixels();
  const Snapshot* snapshot = moment.state.snapshot.get();
  const Size size = snapshot == nullptr ? Size{} : fit(snapshot->aspect, frame);
  if (gl_ || size != frame) clear_framebuffer(background_colour(look));
  if (snapshot == nullptr) return;

  compose(*snapshot, moment.progress, look, size, scene_);
  const int free_width = frame.width - covered * frame.width / std::max(window_.size_in_points().width, 1);
  const glm::ivec2 corner(std::max((free_width - size.width) / 2, 0), (frame.height - size.height) / 2);
  if (gl_) {
    gl_->draw(scene_, corner);
    return;
  }
  if (picture_.size != size) picture_ = ColourPicture(size);
  rasterise(scene_, picture_);
  canvas_.upload(picture_);
  canvas_.show(corner);
}

}  // namespace sandreel
