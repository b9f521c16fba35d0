#pragma once

#include <span>

#include "gpu/parts.hpp"
#include "pour/pour.hpp"

namespace sandreel::gpu {

/// A pour's loops as kernels.
class GpuPour final : public PourBackend {
 public:
  explicit GpuPour(Parts& parts) : parts_(parts) {}

  [[nodiscard]] bool heap_empty() const override { return parts_.pool.counts().heaped == 0; }
  void begin_step(const Pouring& pour, HeapChange change) override;
  [[nodiscard]] bool emptied() const override;
  void set_rules(const Pouring& pour) override;
  void shed() override { parts_.run("trade/shed"); }
  float measure_shortage() override;
  void release_surplus() override;
  void catch_falling() override;
  void pour(std::span<const float> ordered_ahead) override;
  void fly() override { parts_.run("trade/fly"); }
  void settle_heap() override;
  void move_heap(const HeapSteps& steps, const Interrupted& interrupted) override;
  void land() override;
  void dye(const Dyeing& dyeing, const Horizon& horizon, std::span<const Stamp> stamps) override;

  /// For finding the neighbours of grains in any layer.
  [[nodiscard]] NearGrid grid_for_all() const;

 private:
  Parts& parts_;
  Pouring pour_{};
  glm::ivec2 heap_grid_{};
  int steps_since_pouring_ = 0;
  float since_check_ = 0;
};

}  // namespace sandreel::gpu
