#pragma once

#include "engine/scheduler.hpp"
#include "solver/solver.hpp"

namespace sandreel {

/// The particles for a step whose picture has another shape, each at the place in the frame where it was.
/// Held ones that are then outside the picture fall, if sand is poured; otherwise nothing is drawn there, and
/// they go.
SolverState reboxed(const SolverState& state, const StepInput& input);

}  // namespace sandreel
