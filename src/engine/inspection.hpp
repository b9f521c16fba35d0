#pragma once

#include "snapshot/snapshot.hpp"
#include "solver/solver.hpp"
#include "source/source.hpp"

namespace sandreel {

/// What the views are made from, beside the particles.
struct ViewInputs {
  const Solver& solver;
  const Physics& physics;
  const Frame& frame;
  const Target& target;
};

/// Adds what the views ask for, and reads back no more than they need.
void add_views(const Views& views, const ViewInputs& inputs, Snapshot& snapshot);

}  // namespace sandreel
