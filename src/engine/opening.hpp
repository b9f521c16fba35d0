#pragma once
// How the picture comes to be. Only the parameters and the target differ: forces do the rest.

#include "field/target.hpp"
#include "params/transitions.hpp"
#include "snapshot/stage.hpp"

namespace sandreel {

Physics opening_physics(Physics physics, const TransitionState& opening);

/// A heap of many colours has their mean, and the picture's come out as it rises. This is the part of that
/// mean.
float mixing_of(const TransitionState& opening);

/// What a step's opening depends on. `sand` and `white` are of the picture when it began.
struct OpeningStep {
  TransitionState opening;
  Stage sand;
  float white = 0;
  bool poured_later = false;  ///< The look is a pour.
  float aspect = 1;
};

/// What the particles form of a picture: its lower part, as a mould fills; or the picture over a heap of the
/// sand that it leaves. A heap that does not lie ready is poured first.
Target opening_target(const Target& picture, const OpeningStep& step);

}  // namespace sandreel
