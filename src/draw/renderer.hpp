#pragma once

#include <glm/vec2.hpp>

#include <memory>
#include <string_view>

#include "draw/framing.hpp"
#include "params/params.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// What to draw: the particles, their look, and where the camera puts them.
struct Scene {
  const Snapshot& snapshot;
  float progress;  ///< How far through the snapshot's step the particles are drawn, from 0 to 1.
  const Look& look;
  Framing framing;
};

/// Draws scenes, with their background. All renderers draw the same picture.
class Renderer {
 public:
  virtual ~Renderer() = default;

  [[nodiscard]] virtual std::string_view name() const = 0;

  /// Draws in the middle of `target`, which is at least as large as the framing, and fills the rest with
  /// background.
  virtual void draw(const Scene& scene, ColourPicture& target) = 0;

  /// Draws into the window of the current OpenGL context, with the scene's lower left corner at `corner`.
  virtual void draw_in_window(const Scene& scene, glm::ivec2 corner) = 0;

  /// What `draw_in_window` drew last, without anything that was drawn over it.
  virtual ColourPicture last_picture() = 0;
};

std::unique_ptr<Renderer> make_cpu_renderer();

/// It needs a current OpenGL 3.3 context for all its life, which shares with that of any GPU solver.
std::unique_ptr<Renderer> make_gl_renderer();

enum class RendererChoice { kAuto, kGl, kCpu };

/// `gpu` says that there is a context, on real hardware. On software OpenGL, instanced sprites cost some
/// twenty times what the rasteriser does.
inline std::unique_ptr<Renderer> make_renderer(RendererChoice choice, bool gpu) {
  return choice == RendererChoice::kGl || (choice == RendererChoice::kAuto && gpu) ? make_gl_renderer()
                                                                                   : make_cpu_renderer();
}

}  // namespace sandreel
