#pragma once

#include <imgui.h>

#include "ui/context.hpp"
#include "ui/cue_lane.hpp"
#include "ui/time_axis.hpp"

namespace sandreel {

/// The timeline to work in, under the picture: a ruler, the cues, and the sound with its beats and the range.
/// It zooms and pans.
class LargeTimeline {
 public:
  /// In lines of text.
  static constexpr float kHeight = 9.4F;

  void draw(const UiContext& ui, ImVec2 place, ImVec2 size);

 private:
  void draw_tools(const UiContext& ui);
  void fit_view(const UiContext& ui);
  void zoom(double factor, double around);
  void take_wheel();
  void draw_ruler(const UiContext& ui, float top, float bottom) const;
  void drag_range(const UiContext& ui, float top, float bottom);
  void draw_scroll_bar(float top, float bottom);

  CueLane cues_{CueLane::Style::kBlocks};
  TimeAxis axis_;
  double length_ = 0;    ///< Of all that can be seen.
  double playhead_ = 0;  ///< As it was last drawn.
  double anchor_ =
      0;  ///< What a drag leaves as it is: an end of the range, or the time under the mouse in the view.
  bool choosing_range_ = false;
};

}  // namespace sandreel
