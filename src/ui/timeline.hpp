#pragma once

#include <imgui.h>
#include <functional>

#include "ui/context.hpp"
#include "ui/cue_lane.hpp"

namespace sandreel {

/// The bar along the window's lower edge: play and pause, the place in the video, speed, loop and sound.
class TimelineBar {
 public:
  /// `large` says whether the large timeline is open.
  void draw(const UiContext& ui, bool large, const std::function<void()>& draw_open, ImVec2 place,
            ImVec2 size);

 private:
  void draw_track(const UiContext& ui, bool large, float width);

  CueLane cues_{CueLane::Style::kThin};
  double length_ = 0;  ///< It stays the same under a drag.
};

}  // namespace sandreel
