#pragma once

#include "gpu/force_fields.hpp"
#include "gpu/motion.hpp"
#include "opengl/device.hpp"

namespace sandreel::gpu {

/// What every stage of the GPU solver works with.
struct Parts {
  Parts(Device& device, glm::vec2 box)
      : compute(device.kernels(), device.usage()), pool(compute), fields(compute, pool, box) {}

  /// Runs a kernel for each slot.
  void run(std::string_view kernel, Settings settings = {}) { compute.run(kernel, pool.room(), settings); }

  Compute compute;
  Pool pool;
  Sorter sorter{compute, pool};
  Motion motion{compute, pool, sorter};
  ForceFields fields;
};

}  // namespace sandreel::gpu
