#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "field/target.hpp"
#include "field/vector_field.hpp"
#include "field/wind.hpp"
#include "params/params.hpp"
#include "sim/dem.hpp"
#include "sim/population.hpp"
#include "sim/stability.hpp"
#include "sim/stepping.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// How much work a step may do.
struct Effort {
  float share = 1;  ///< Of the substeps and wind updates.

  /// Asked after each substep, if it is set. If it says so, the rest of the step is left undone.
  std::function<bool()> give_up{};
};

/// A stretch of time over which the picture fades from one target towards another.
struct Passage {
  const Target& from;
  const Target& to;
  float seconds;
  float share_before;  ///< How far the fade has come when the passage begins, and when it ends.
  float share_after;
  const Effort& effort;
};

/// The sand simulation: the population, the fields and the solver, stepped together.
class Sand {
 public:
  Sand(float aspect, std::uint64_t seed) : box_(aspect, 1), population_(box_, seed) {}

  /// Takes up parameters for the next `seconds`, and returns the grid that the targets must be on.
  Size prepare(const Params& params, float seconds);

  void advance(const Passage& passage);

  /// Everything but the times, which are the caller's.
  [[nodiscard]] Snapshot snapshot() const;

 private:
  void update_fields(const Passage& passage, float share, float seconds, const StableValues& stable);

  glm::vec2 box_;
  Params params_;
  float particles_ = 0;  ///< Follows the parameter, at a bounded rate; and so does the packing.
  float packing_ = 0;
  GrainScale scale_;  ///< At full size.
  float area_ = 1;    ///< The share of it that a conserved population has.

  Population population_;
  Dem dem_;
  Haste haste_;
  std::optional<Wind> wind_;
  Target target_;
  VectorField drive_;

  float substeps_ = 0;
  Limits limits_;
};

/// The grid of the forces for a number of particles. A cell is a little smaller than a grain.
Size force_grid(float particles, float aspect);

}  // namespace sandreel
