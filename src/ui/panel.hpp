#pragma once

#include <imgui.h>

#include <string>
#include <utility>

#include "ui/context.hpp"
#include "ui/loupe.hpp"
#include "ui/preset_picker.hpp"

namespace sandreel {

/// The column along the window's right edge: presets, the tabs, and how the run is going.
class Panel {
 public:
  enum class Tab { kTune, kShow, kPlots, kViews, kRecord };

  explicit Panel(PreviewSource previews) : presets_(std::move(previews)) {}

  /// Opens the field for a name to save the preset under.
  void ask_for_name() { asking_ = true; }

  /// Closes the list of presets, and returns whether it was open.
  bool close_presets() { return std::exchange(picking_, false); }

  void draw(const UiContext& ui, Loupe& loupe, ImVec2 place, ImVec2 size);

  [[nodiscard]] bool plotting() const { return tab_ == Tab::kPlots && !picking_; }
  [[nodiscard]] bool tuning() const { return tab_ == Tab::kTune && !picking_; }
  [[nodiscard]] Tab tab() const { return tab_; }

 private:
  void draw_preset_button(const UiContext& ui, float width);
  void draw_head(const UiContext& ui);
  void draw_tab(const UiContext& ui, Loupe& loupe);
  void draw_saving(const UiContext& ui);

  Tab tab_ = Tab::kTune;
  PresetPicker presets_;
  bool picking_ = false;  ///< The list of presets is in the place of the tab.
  bool asking_ = false;
  bool refused_ = false;  ///< The name that was entered for a preset.
  std::string name_;      ///< To save a preset under.
  Status::Health health_;
  double health_due_ = 0;
};

}  // namespace sandreel
