#pragma once

#include "ui/choices.hpp"

namespace sandreel {

/// The tabs of the panel that keep no state of their own.
void draw_plots_tab(const Form& form);
void draw_views_tab(const Form& form);
void draw_record_tab(const Form& form);

}  // namespace sandreel
