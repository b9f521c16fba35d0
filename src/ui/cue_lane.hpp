#pragma once

#include <imgui.h>

#include <optional>
#include <vector>

#include "params/cue_items.hpp"
#include "ui/context.hpp"
#include "ui/time_axis.hpp"

namespace sandreel {

/// The cues on a track. Each can be dragged, and a click opens it.
class CueLane {
 public:
  /// On a thin track, a triangle above it stands for each placed cue, and a bar below it for each take. On
  /// the large timeline each placed one is a block with its name, whose end can be dragged too.
  enum class Style { kThin, kBlocks };

  explicit CueLane(Style style) : style_(style) {}

  /// Between two heights. Call it before what lies under it, so that it gets the mouse. The cursor stays
  /// where it is.
  void draw(const UiContext& ui, const TimeAxis& axis, float top, float bottom);

 private:
  /// What the mouse is on, or holds.
  struct Grip {
    CueItem item;
    bool by_end = false;
  };

  /// Where an item is drawn.
  struct Box {
    ImVec2 low;
    ImVec2 high;
  };

  [[nodiscard]] Box box_of(const CueItem& item, const TimeAxis& axis, float top, float bottom) const;
  void draw_item(const Cues& cues, const CueItem& item, const Box& box) const;
  void take_mouse(const UiContext& ui, const std::optional<Grip>& pointed, const TimeAxis& axis);
  void follow_mouse(const UiContext& ui, const TimeAxis& axis);
  void draw_editor(const UiContext& ui);

  Style style_;
  Cues listed_;
  std::vector<CueItem> items_;  ///< Of those.
  Grip held_;
  Cues before_;  ///< As they were when it was pressed.
  double pressed_at_ = 0;
  bool dragging_ = false;
};

}  // namespace sandreel
