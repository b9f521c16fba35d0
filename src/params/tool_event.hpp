#pragma once

#include <glm/vec2.hpp>

namespace sandreel {

enum class Tool { kNone, kPlough, kAttract, kBlast, kBall };

/// Any other tool is held, and follows its events, until an event names another; kNone releases it.
constexpr bool acts_once(Tool tool) { return tool == Tool::kBlast || tool == Tool::kBall; }

/// In heights. No tool is used further from the picture.
constexpr float kFurthestTool = 100;

/// One thing that the user does to the particles. A ball is dropped from above the frame, towards its
/// position.
struct ToolEvent {
  Tool tool = Tool::kNone;
  glm::vec2 position{};  ///< In picture heights, y up.
  float size = 1;        ///< Scales the tool.
  double time = 0;       ///< The media time from which it acts.

  bool operator==(const ToolEvent&) const = default;
};

}  // namespace sandreel
