#pragma once
// How the picture goes. Its places are let go in turn, and forces take their sand out of the frame.

#include "field/target.hpp"
#include "params/transitions.hpp"
#include "pour/sweep.hpp"
#include "snapshot/stage.hpp"

namespace sandreel {

Physics closing_physics(Physics physics, const TransitionState& closing);

/// What a step's closing depends on.
struct ClosingStep {
  TransitionState closing;
  Stage sand;  ///< The bounds of the picture's sand, when the closing began.
  Stage stage;
  bool dunes = false;
  double played = 0;    ///< Seconds of the video, which are 0 in a pause.
  bool moving = false;  ///< The picture is not a still one.
  bool sought = false;  ///< The particles are from another time.
};

/// Its `left` is for the caller to set.
Sweep sweep_for(const ClosingStep& step, const Physics& physics);

/// Takes the places that have had their turn out of the picture, and returns the part of it that is left.
/// Its `white_fraction` stays that of the whole.
float erode(const Sweep& sweep, float aspect, Target& picture);

}  // namespace sandreel
