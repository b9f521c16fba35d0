#pragma once

#include <imgui.h>

#include <string>

#include "ui/context.hpp"
#include "ui/tabs.hpp"

namespace sandreel {

/// The column along the window's right edge: presets, the tabs, and how the run is going.
class Panel {
 public:
  void draw(const UiContext& ui, ImVec2 place, ImVec2 size);

  [[nodiscard]] bool plotting() const { return tab_ == Tab::kPlots; }

 private:
  enum class Tab { kTune, kShow, kPlots, kViews, kRecord };

  void draw_head(const UiContext& ui);
  void draw_saving(const UiContext& ui);

  Tab tab_ = Tab::kTune;
  TuneTab tune_;
  bool refused_ = false;  ///< The name that was entered for a preset.
  std::string name_;      ///< To save a preset under.
  Status::Health health_;
  double health_due_ = 0;
  float foot_height_ = 0;
};

}  // namespace sandreel
