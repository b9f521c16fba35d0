#pragma once

#include <memory>

#include "snapshot/snapshot.hpp"

namespace sandreel::test {

class HostParticleHandle final : public ParticleHandle {
 public:
  explicit HostParticleHandle(HostParticles particles) : particles_(std::move(particles)) {}
  [[nodiscard]] const HostParticles& read() const override { return particles_; }

 private:
  HostParticles particles_;
};

/// A snapshot with its particles at hand, to be looked at or edited.
struct Readback : Snapshot, HostParticles {
  Readback() = default;
  explicit Readback(const Snapshot& snapshot) : Snapshot(snapshot), HostParticles(snapshot.handle->read()) {}

  /// With the particles as they are now.
  [[nodiscard]] Snapshot edited() const {
    Snapshot snapshot = static_cast<const Snapshot&>(*this);
    snapshot.handle = std::make_shared<HostParticleHandle>(static_cast<const HostParticles&>(*this));
    return snapshot;
  }
};

}  // namespace sandreel::test
