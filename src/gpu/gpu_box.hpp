#pragma once

#include <memory>

#include "boids/steering.hpp"
#include "dem/forces.hpp"
#include "gpu/parts.hpp"
#include "opengl/device.hpp"
#include "particles/particles.hpp"

namespace sandreel {

/// As Dem and Boids, on a GPU: particles in a box, with no picture. It is for measuring and checking the
/// kernels that the solver runs. Tags must be distinct, and from 0 to about the number of particles.
class GpuBox {
 public:
  explicit GpuBox(std::shared_ptr<Device> device);

  // These read the particles back, if they have moved.
  const Particles& grains();
  Particles& edit();

  /// It sorts at each step, so no contact is ever missed.
  void step(const Forces& forces, float dt, int steps = 1, const VectorField* drive = nullptr);
  void fly(const FlockRules& rules, const VectorField& guide, float dt);

  /// Waits for the GPU.
  void finish();

 private:
  /// Within a call.
  void prepare(glm::vec2 box, const VectorField* drive);

  std::shared_ptr<Device> device_;
  std::shared_ptr<gpu::Parts> on_device_;
  Particles grains_;
  float largest_radius_ = 0;
  bool edited_ = true;
  bool moved_ = false;
};

}  // namespace sandreel
