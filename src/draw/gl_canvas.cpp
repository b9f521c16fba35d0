#include "draw/gl_canvas.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"

namespace sandreel {

// With an unsized GL_RGBA texture made from GL_BGRA bytes, top row first, Mesa's software OpenGL copies
// to and from the window with memcpy. Any other format or direction runs a shader, at 15 times the cost.
void GlCanvas::resize(Size size) {
  glBindTexture(GL_TEXTURE_2D, texture_.name());
  if (size == size_) return;
  size_ = size;
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, size.width, size.height, 0, GL_BGRA, GL_UNSIGNED_BYTE, nullptr);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.name(), 0);
  const bool complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  if (!complete)
    throw Error(fmt::format("the graphics driver cannot hold a picture of {}x{}", size.width, size.height));
}

void GlCanvas::upload(const ColourPicture& picture) {
  resize(picture.size);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.width, size_.height, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV,
                  picture.pixels.data());
}

void GlCanvas::copy_from_window(Region region) {
  resize(region.size);
  const glm::ivec2 at = region.corner;
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.name());
  glBlitFramebuffer(at.x, at.y + size_.height, at.x + size_.width, at.y, 0, 0, size_.width, size_.height,
                    GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void GlCanvas::show(Region region) const {
  const auto [corner, size] = region;
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.name());
  glBlitFramebuffer(0, 0, size_.width, size_.height, corner.x, corner.y + size.height, corner.x + size.width,
                    corner.y, GL_COLOR_BUFFER_BIT, size == size_ ? GL_NEAREST : GL_LINEAR);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void GlCanvas::capture(const GlRenderer& renderer, const Scene& scene, ColourPicture& picture) {
  resize(picture.size);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  clear_framebuffer(scene.paper());
  renderer.draw(scene, {(size_.width - scene.size.width) / 2, (size_.height - scene.size.height + 1) / 2});
  picture = read_framebuffer({{0, 0}, size_});
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

ColourPicture read_framebuffer(Region region) {
  const auto [width, height] = region.size;
  ColourPicture picture(region.size);
  glReadPixels(region.corner.x, region.corner.y, width, height, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV,
               picture.pixels.data());
  for (int y = 0; y < height / 2; ++y) {
    std::swap_ranges(picture.row(y), picture.row(y) + width, picture.row(height - 1 - y));
  }
  return picture;
}

}  // namespace sandreel
