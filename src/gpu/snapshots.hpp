#pragma once

#include <memory>
#include <vector>

#include "gpu/parts.hpp"
#include "opengl/host_copy.hpp"

namespace sandreel::gpu {

/// What all snapshots share to be read back, whole or in part. They may outlive the solver.
struct SnapshotReader {
  explicit SnapshotReader(Device& device) : compute(device.kernels(), device.usage()) {}

  HostCopy copy;
  Compute compute;
};

/// Copies the pool into buffers that other contexts can draw from, and uses each again when it is let go.
class Snapshots {
 public:
  explicit Snapshots(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  /// Within a call. `near` holds all the particles, and is needed only to colour them by pressure.
  std::shared_ptr<const ParticleHandle> take(Parts& parts, Colouring colouring, const ColourPicture* picture,
                                             bool trails, const NearGrid& near);

  /// The most bytes that one takes for each slot.
  static std::size_t bytes_each(bool trails);

 private:
  std::shared_ptr<SharedBuffer> free_buffer(std::size_t bytes);

  std::shared_ptr<Device> device_;
  std::shared_ptr<SnapshotReader> reader_ = device_->make<SnapshotReader>(*device_);
  std::vector<std::shared_ptr<SharedBuffer>> buffers_;
};

/// The slots of particles as another solver left them.
Slots slots_of(const SolverState& state, std::uint64_t seed);

}  // namespace sandreel::gpu
