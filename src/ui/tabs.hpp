#pragma once

#include <string>

#include "ui/context.hpp"
#include "ui/preset_picker.hpp"

namespace sandreel {

/// A control for each parameter of the present mode, made from the parameter table.
class TuneTab {
 public:
  void draw(const UiContext& ui, PresetPicker& presets);

 private:
  void draw_control(const ParamSpec& spec, const UiContext& ui);
  void draw_number(const ParamSpec& spec, const UiContext& ui);
  void draw_entry(const ParamSpec& spec, const UiContext& ui);

  const ParamSpec* typing_ = nullptr;  ///< The one whose value is being typed.
  std::string typed_;
  bool focus_ = false;
};

/// The tabs of the panel that keep no state of their own.
void draw_show_tab(const UiContext& ui);
void draw_plots_tab(const UiContext& ui);
void draw_views_tab(const UiContext& ui);
void draw_record_tab(const UiContext& ui);

}  // namespace sandreel
