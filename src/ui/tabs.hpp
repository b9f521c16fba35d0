#pragma once

#include "ui/context.hpp"
#include "ui/loupe.hpp"
#include "ui/preset_picker.hpp"

namespace sandreel {

/// A control for each parameter of the present mode, made from the parameter table.
void draw_tune_tab(const UiContext& ui, PresetPicker& presets, Loupe& loupe);

void draw_show_tab(const UiContext& ui);
void draw_plots_tab(const UiContext& ui);
void draw_views_tab(const UiContext& ui);
void draw_record_tab(const UiContext& ui);

}  // namespace sandreel
