#pragma once

#include <optional>
#include <string_view>

#include "app/options.hpp"
#include "app/window.hpp"
#include "draw/gl_canvas.hpp"
#include "draw/gl_renderer.hpp"
#include "engine/playhead.hpp"

namespace sandreel {

/// Draws the particles into the window, by OpenGL or by the CPU rasteriser.
class Painter {
 public:
  Painter(const Window& window, RendererChoice choice);

  [[nodiscard]] std::string_view name() const { return gl_ ? "gl" : "cpu"; }

  /// The picture is as large as the window allows. It keeps clear of the `covered` points at the right,
  /// as far as there is room to spare.
  void paint(const Moment& moment, const Params& look, int covered);

 private:
  const Window& window_;
  std::optional<GlRenderer> gl_;
  GlCanvas canvas_;
  Scene scene_;
  ColourPicture picture_;
};

}  // namespace sandreel
