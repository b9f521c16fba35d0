#pragma once

#include <functional>

#include "draw/style.hpp"
#include "opengl/compute.hpp"

namespace sandreel {

/// Lights particles that are on the GPU, and makes their sprites there. The current context must share with
/// the solver's.
class DeviceScene {
 public:
  /// Where the first sprite lies in the buffer that holds them, after the arguments that draw them.
  static constexpr std::size_t kFirstSprite = 16;

  /// Calls `draw` for each part of the sprites, from back to front, with their buffer bound as the array
  /// buffer and as the indirect one. They are LitSprites, or for a flat look Sprites. Throws GpuError.
  void each_part(const Scene& scene, const std::function<void()>& draw);

  /// After that, for a lit look: a buffer of the backdrop's cells, with four floats each.
  GLuint backdrop() { return compute_.ready_for("backdrop", GL_PIXEL_BUFFER_BARRIER_BIT); }

 private:
  void survey(const Scene& scene, const Style& style, int room);
  void paint_backdrop(const Scene& scene);

  Kernels kernels_;
  GpuUsage usage_;
  Compute compute_{kernels_, usage_};
};

}  // namespace sandreel
