#pragma once

#include <memory>

#include "snapshot/snapshot.hpp"

namespace sandreel::test {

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
