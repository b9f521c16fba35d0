#pragma once

#include <glm/vec2.hpp>

#include "dem/ball.hpp"
#include "params/params.hpp"
#include "params/tool_event.hpp"
#include "population/tools.hpp"
#include "pour/pour.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// The life of a ball: it falls in from above the frame, lies in the sand for a moment, and shrinks away. The
/// back ends move it, with the grains of the one layer that it touches.
class BallDrop {
 public:
  /// Among grains of this mean radius.
  BallDrop(const ToolEvent& event, const Physics& physics, const Stage& stage, float grain_radius);

  void begin_step() { start_position_ = ball_.position; }

  /// Before it moves for so many `seconds`. It adds to what the tools do, and thaws the dunes of any `pour`.
  void update(const Physics& physics, float seconds, Pour* pour, ToolActions& actions);

  /// Null unless it touches that layer.
  Ball* among(Layer layer) { return layer == layer_ ? &ball_ : nullptr; }

  [[nodiscard]] bool gone() const;
  [[nodiscard]] DroppedBall seen() const;

 private:
  Ball ball_{};
  Stage stage_;
  glm::vec2 start_position_{};
  float aim_;  ///< The height that it was dropped towards.
  float full_radius_;
  Layer layer_ = Layer::kHeld;
  float age_ = 0;
  float near_sand_seconds_ = 0;
};

}  // namespace sandreel
