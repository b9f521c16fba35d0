#pragma once

#include "ui/context.hpp"
#include "ui/loupe.hpp"

namespace sandreel {

/// At the end of the line of the contacts' damping.
void draw_bounce(const UiContext& ui);

/// What stands under the three sliders: their figures, and the plots of the loupe's grains.
void draw_effects(const UiContext& ui, const Loupe& loupe);

/// The ball, the loupe, and for sand the switch of `safe_steps`.
void draw_experiments(const UiContext& ui);

}  // namespace sandreel
