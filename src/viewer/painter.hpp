#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "draw/renderer.hpp"
#include "engine/playhead.hpp"
#include "opengl/objects.hpp"
#include "platform/window.hpp"
#include "support/parallel.hpp"
#include "viewer/layout.hpp"

namespace sandreel {

/// Draws the particles into the window, and any picture to compare them with.
class Painter {
 public:
  Painter(const Window& window, RendererChoice choice) : window_(window), choice_(choice) {
    renew([] {});
  }

  /// Gives up its OpenGL objects, and makes them again in the context that `renew_context` leaves.
  void renew(const std::function<void()>& renew_context);

  [[nodiscard]] std::string_view name() const { return name_; }

  void paint(const Moment& moment, const Look& look, const Layout& layout);

  /// The particles as they were last painted, or all that is in the window now.
  ColourPicture read_pixels(bool whole_window);

  /// The same for another moment, without OpenGL, so on any thread. The controls are as they were last read.
  ColourPicture paint_unseen(const Moment& moment, const Look& look, const Layout& layout, bool whole_window);

  /// A picture took this many wall seconds to draw and present.
  void observe_cost(double seconds) { cost_ += 0.05 * (std::min(seconds, 0.1) - cost_); }

  [[nodiscard]] double cost() const { return cost_; }

  /// How often to draw. A GPU draws at every refresh of the display. Where drawing takes the simulation's
  /// cores, pictures between the states are drawn only if they are cheap.
  [[nodiscard]] DisplayTiming timing(double wall, bool shedding) const;

 private:
  const Window& window_;
  RendererChoice choice_;
  std::unique_ptr<Renderer> renderer_;
  std::string name_;
  std::unique_ptr<Renderer> unseen_renderer_ = make_cpu_renderer();
  ColourPicture last_window_;
  std::unique_ptr<GlCanvas> reference_;
  double core_fraction_ = available_cores() > 2 ? 0.7 : 0.3;  ///< That drawing may take.
  double cost_ = 0.008;
};

}  // namespace sandreel
