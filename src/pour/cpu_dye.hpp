#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "field/dye.hpp"
#include "population/density.hpp"
#include "population/tools.hpp"
#include "pour/rules.hpp"

namespace sandreel {

/// The loops of dyed sand on the CPU. They are called in this order, at the end of a step.
class CpuDye {
 public:
  explicit CpuDye(const Pouring& pour) : pour_(pour) {}

  /// The horizon must last until `pour` returns.
  void begin(const Dyeing& dyeing, const Horizon& horizon, std::span<const Stamp> stamps,
             const GrainScale& scale);

  /// Counts the held grains that will last. Returns the indices of those that fall now.
  std::span<const int> foresee_held(const Particles& grains, Population& population, const Grid& shortage);

  /// Likewise counts the poured ones, and hands over those that have arrived.
  void foresee_poured(Air& air, Population& population, Particles& grains);

  /// For the gaps that are left. Returns how many grains that was.
  int pour(Population& population, Air& air);

 private:
  struct Outlook {
    vec2 at;           ///< At the horizon.
    float amount = 0;  ///< The cells that it fills there, if it lasts.
    bool changes_layer = false;
  };

  /// Adds the `Outlook` of each of so many grains to `foreseen_`, and lists those that change their layer
  /// now.
  template <typename Foresee>
  void count_lasting(int count, const Foresee& foresee);

  [[nodiscard]] float wanted_at(vec2 at) const { return wanted_.cover.sample(at, pour_.box); }
  [[nodiscard]] uint dye_at(vec2 pixel) const {
    const auto [width, height] = horizon_->colours->size;
    return horizon_->colours->row(
        height - 1 -
        std::clamp(static_cast<int>(pixel.y), 0,
                   height - 1))[std::clamp(static_cast<int>(pixel.x), 0, width - 1)];
  }
#include "shaders/rules/dye.glsl"

  const Pouring& pour_;
  Dyeing dyeing_{};
  const Horizon* horizon_ = nullptr;
  vec2 flow_cells_per_height_{};
  GrainScale scale_;
  Target wanted_;  ///< The horizon's, with what the tools do to it.
  Grid foreseen_;  ///< The density of the grains that will last.
  Grid gaps_;
  std::vector<float> x_, y_, amounts_;
  std::vector<int> changing_;
};

}  // namespace sandreel
