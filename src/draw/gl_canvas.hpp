#pragma once

#include <glm/vec2.hpp>

#include "draw/gl_object.hpp"
#include "draw/gl_renderer.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// Part of the window, in pixels from its lower left corner.
struct Region {
  glm::ivec2 corner{};
  Size size;

  bool operator==(const Region&) const = default;
};

/// A picture that lives on the OpenGL side, for passing pixels to the window and from it.
class GlCanvas {
 public:
  void upload(const ColourPicture& picture);

  /// Copies part of the window's framebuffer.
  void copy_from_window(Region region);

  /// Copies the canvas into part of the window's framebuffer, stretching it if need be.
  void show(Region region) const;

  /// Draws the scene in the middle of `picture`, as `rasterise` does.
  void capture(const GlRenderer& renderer, const Scene& scene, ColourPicture& picture);

 private:
  void resize(Size size);

  GlTexture texture_;
  GlFramebuffer framebuffer_;
  Size size_;
};

/// Part of the bound framebuffer.
ColourPicture read_framebuffer(Region region);

}  // namespace sandreel
