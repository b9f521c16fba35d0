#pragma once

#include "gpu/parts.hpp"
#include "pour/setting.hpp"

namespace sandreel::gpu {

/// As pour/heap.hpp.
class GpuHeap {
 public:
  explicit GpuHeap(Parts& parts);

  void begin_step(const PourSetting& setting, float seconds);

  /// It drains where it is over `limit` above the frame's bottom.
  void update(float limit, float seconds, const std::function<bool()>& interrupted);

 private:
  void settle(float free_coupling, float seconds);
  void land(float highest);

  Parts& parts_;
  HeapBed bed_;
  glm::ivec2 grid_{};
  int hatches_ = 0;
  float since_check_ = 0;
  bool waking_ = false;
  bool spilling_ = false;
};

/// As pour/pour.hpp.
class GpuPour {
 public:
  GpuPour(Parts& parts, glm::vec2 box);

  void begin_step(const Physics& physics, const GrainScale& scale, const SolverStep& step);

  /// Pours, and trades grains with the held sand, for the `seconds` from when so much of the step has
  /// `elapsed`. A white picture holds `grains`. It leaves the fields summed.
  void exchange(float grains, float white_fraction, const SolverStep& step, float elapsed, float seconds);

  /// Moves the air and the heap.
  void advance(float seconds, const std::function<bool()>& interrupted);

  [[nodiscard]] const PourSetting& setting() const { return setting_; }

 private:
  void trade(float grains, float seconds);
  void pour(float grains, const SolverStep& step, float elapsed, float seconds);

  Parts& parts_;
  glm::vec2 box_;
  int spouts_;
  PourSetting setting_;
  GpuHeap heap_{parts_};
  double clock_ = 0;
  float dune_limit_ = 0;
};

}  // namespace sandreel::gpu
