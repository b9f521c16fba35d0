#pragma once

#include <imgui.h>

#include <string>

#include "ui/context.hpp"

namespace sandreel {

/// The cues on the timeline: a triangle above the track for each placed one, and a bar below it for each
/// take. Either can be dragged, and a click opens it.
class CueLane {
 public:
  /// For a track of this size at the cursor, which stays where it is.
  void draw(const UiContext& ui, double duration, ImVec2 size);

 private:
  /// A placed cue, by its index, or all the cues of a take.
  struct Item {
    int index;
    int take;
    double start;
    double end;
  };

  static std::vector<Item> items_of(const Cues& cues);
  [[nodiscard]] bool holds(const Cue& cue, int index) const {
    return held_.take == 0 ? index == held_.index : cue.take == held_.take;
  }
  [[nodiscard]] Cues moved_to(const Cues& cues, double time) const;
  void take_mouse(const UiContext& ui, const std::optional<Item>& pointed, double seconds_per_point,
                  double duration);
  void follow_mouse(const UiContext& ui, double seconds_per_point, double duration);
  void draw_editor(const UiContext& ui);
  void draw_changes(const UiContext& ui) const;

  Cues listed_;
  std::vector<Item> items_;  ///< Of those.
  Item held_{};
  Cues before_;  ///< As they were when it was pressed.
  float pressed_at_ = 0;
  bool dragging_ = false;
  std::string typed_time_;
  std::string typed_ease_;
};

}  // namespace sandreel
