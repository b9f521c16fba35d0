#include "viewer/painter.hpp"

#include "draw/palettes.hpp"

namespace sandreel {

void Painter::renew(const std::function<void()>& renew_context) {
  renderer_.reset();
  reference_.reset();
  renew_context();
  renderer_ = make_renderer(choice_, !window_.software_gl());
  name_ = renderer_->name();
  reference_ = std::make_unique<GlCanvas>();
}

void Painter::paint(const Moment& moment, const Look& look, const Layout& layout) {
  const Size frame = window_.size_in_pixels();
  const auto region = [&](glm::ivec2 corner, Size size) {
    return Region{{corner.x, frame.height - corner.y - size.height}, size};
  };
  const Snapshot* snapshot = moment.state.snapshot.get();
  const Region place = region(layout.corner, layout.framing.size);
  if (snapshot == nullptr || place.size != frame) clear_framebuffer(background_colour(look));
  if (snapshot == nullptr) return;

  renderer_->draw_in_window({*snapshot, moment.progress, look, layout.framing}, place.corner);
  if (layout.reference && snapshot->reference) {
    reference_->upload(*snapshot->reference);
    reference_->show(region(layout.reference->corner, layout.reference->size));
  }
}

ColourPicture Painter::read_pixels(bool whole_window) {
  return whole_window ? last_window_ = read_framebuffer({{0, 0}, window_.size_in_pixels()})
                      : renderer_->last_picture();
}

ColourPicture Painter::paint_unseen(const Moment& moment, const Look& look, const Layout& layout,
                                    bool whole_window) {
  ColourPicture picture(layout.framing.size);
  unseen_renderer_->draw({*moment.state.snapshot, moment.progress, look, layout.framing}, picture);
  const auto [width, height] = picture.size;
  const glm::ivec2 at = layout.corner;
  if (!whole_window || std::min(at.x, at.y) < 0 || at.x + width > last_window_.size.width ||
      at.y + height > last_window_.size.height)
    return picture;
  for (int y = 0; y < height; ++y) std::copy_n(picture.row(y), width, last_window_.row(at.y + y) + at.x);
  return last_window_;
}

DisplayTiming Painter::timing(double wall, bool shedding) const {
  const double refresh = window_.refresh_interval();
  if (window_.synchronised()) return {wall, 1.5 * refresh, refresh, false};
  return {wall, cost_, shedding ? 1 : std::max(refresh, cost_ / core_fraction_), true};
}

}  // namespace sandreel
