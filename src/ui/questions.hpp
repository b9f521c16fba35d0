#pragma once

#include <imgui.h>

#include <optional>
#include <string>

#include "ui/context.hpp"

namespace sandreel {

/// The notices that wait for an answer, at the lower left of the picture.
class Questions {
 public:
  /// Each draws above `bottom`, and moves that up. The offer is of the last session, or else of the newest
  /// unsaved show; it ends with an answer, or after a while.
  void draw_offer(const UiContext& ui, float& bottom, float width);
  static void draw_loading(const UiContext& ui, float& bottom, float width);
  /// Where to keep the show, when the user has quit and it could not be saved.
  void draw_quitting(const UiContext& ui, float& bottom, float width);

 private:
  bool offering_ = true;
  std::optional<std::string> folder_;
};

}  // namespace sandreel
