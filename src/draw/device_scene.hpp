#pragma once

#include <functional>

#include "draw/batch.hpp"
#include "opengl/compute.hpp"

namespace sandreel {

/// Lights particles that are on the GPU, and makes their sprites there. The current context must share with
/// the solver's.
class DeviceScene {
 public:
  /// Where the first sprite lies in the buffer that holds them, after the arguments that draw them.
  static constexpr std::size_t kFirstSprite = 16;

  /// Calls `draw` for each part of the sprites, from back to front, with their buffer bound as the array
  /// buffer and as the indirect one. Throws GpuError.
  void each_part(const Batch& batch, const DeviceParticles& particles, const std::function<void()>& draw);

  /// After that, for a lit look: a buffer of the backdrop's cells, with four floats each.
  GLuint backdrop() { return compute_.ready_for("backdrop", GL_PIXEL_BUFFER_BARRIER_BIT); }

 private:
  void survey(const Style& style, Size grid, int room);
  void map_surfaces(Size grid);
  void paint_backdrop(const Style& style, Size grid);

  Kernels kernels_;
  GpuUsage usage_;
  Compute compute_{kernels_, usage_};
};

}  // namespace sandreel
