#pragma once

#include <SDL_video.h>

#include <memory>
#include <string>

#include "opengl/context.hpp"
#include "support/owned.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// SDL's video system. There is one at a time.
class Display {
 public:
  /// Throws Error, pointing to `render`, if there is no display.
  Display();
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display();

  /// The room that a window can take on the first screen.
  [[nodiscard]] static Size usable_size();

  /// How much larger than usual controls must be drawn, where the window's points are the screen's pixels.
  [[nodiscard]] static float scale();

  /// Whether the screen is kept from blanking.
  static void keep_awake(bool on);
};

/// A window with a current OpenGL core context: 4.3, or else 3.3.
class Window {
 public:
  enum class Style { kNormal, kFullscreen, kHidden };

  Window(const Display& display, const std::string& title, Size size, Style style);

  [[nodiscard]] SDL_Window* handle() const { return window_.get(); }
  [[nodiscard]] Size size_in_pixels() const;
  [[nodiscard]] Size size_in_points() const;
  [[nodiscard]] double refresh_interval() const;
  [[nodiscard]] bool minimised() const;

  /// Whether OpenGL runs on the CPU here, as llvmpipe does.
  [[nodiscard]] bool software_gl() const { return software_gl_; }

  /// It must not outlive this, and is destroyed on this thread. Null if there is no OpenGL 4.3.
  [[nodiscard]] std::unique_ptr<SharedContext> share_context() const;

  /// After a reset of the GPU, OpenGL does nothing until the context is renewed. All that holds objects of
  /// the old one must be destroyed first. Throws Error if there is no new one.
  [[nodiscard]] bool context_lost();
  void renew_context();

  /// Whether `present` waits for the display's refresh.
  [[nodiscard]] bool synchronised() const { return synchronised_ && !minimised(); }

  [[nodiscard]] bool fullscreen() const;
  void set_fullscreen(bool on);
  void set_title(const std::string& title);
  void present();

 private:
  /// Returns whether swaps will wait for the display.
  [[nodiscard]] bool set_swap_interval() const;

  Owned<SDL_Window, SDL_DestroyWindow> window_;
  Owned<void, SDL_GL_DeleteContext> context_;
  bool software_gl_ = false;
  bool synchronised_ = false;
  bool context_lost_ = false;
};

}  // namespace sandreel
