#pragma once

#include "draw/batch.hpp"
#include "draw/light_map.hpp"
#include "draw/renderer.hpp"

namespace sandreel {

/// Turns scenes into batches, and keeps its memory from one to the next.
class BatchBuilder {
 public:
  void build(const Scene& scene);

  /// The same without the particles' sprites and the backdrop's cells, which a DeviceScene makes.
  void build_for_device(const Scene& scene);

  /// Turns the batch into its matte. Lit sprites then give no light of their own, in front of an even
  /// `light`, and flat ones are white on black.
  void make_matte(float light);

  Batch batch;

 private:
  void begin(const Scene& scene);

  LightMap light_;
};

}  // namespace sandreel
