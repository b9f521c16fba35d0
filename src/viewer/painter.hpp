#pragma once

#include <optional>
#include <string_view>

#include "draw/gl_canvas.hpp"
#include "draw/gl_renderer.hpp"
#include "engine/playhead.hpp"
#include "film/options.hpp"
#include "platform/window.hpp"
#include "viewer/stage.hpp"

namespace sandreel {

/// Draws the particles into the window, by OpenGL or by the CPU rasteriser.
class Painter {
 public:
  Painter(const Window& window, RendererChoice choice);

  [[nodiscard]] std::string_view name() const { return gl_ ? "gl" : "cpu"; }

  void paint(const Moment& moment, const Params& look, const Stage& stage);

  /// The particles as they were last painted, or all that is in the window now.
  ColourPicture photograph(bool whole_window);

 private:
  const Window& window_;
  std::optional<GlRenderer> gl_;
  GlCanvas canvas_;
  GlCanvas reference_;
  Scene scene_;
  ColourPicture picture_;
};

}  // namespace sandreel
