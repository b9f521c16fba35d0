#pragma once

#include <memory>
#include <vector>

#include "gpu/parts.hpp"
#include "opengl/host_copy.hpp"

namespace sandreel::gpu {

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
  std::shared_ptr<HostCopy> host_copy_ = device_->make<HostCopy>();  ///< For all that are read back.
  std::vector<std::shared_ptr<SharedBuffer>> buffers_;
};

/// The slots of particles as another solver left them.
Slots slots_of(const SolverState& state, std::uint64_t seed);

}  // namespace sandreel::gpu
