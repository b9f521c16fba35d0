#pragma once

#include <glm/vec2.hpp>

#include <span>
#include <vector>

#include "field/target.hpp"
#include "params/tool_event.hpp"
#include "population/population.hpp"

namespace sandreel {

/// A disc that is taken out of the target, or added to it.
struct Stamp {
  glm::vec2 centre{};
  float radius = 0;
  bool fills = false;
};

/// What the tools and the beat do in one update, in this order.
struct ToolActions {
  std::vector<Blow> blows;
  std::vector<Stamp> stamps;
  std::vector<Stamp> finger;  ///< Where it has drawn grooves.
};

/// The mouse's tools and the beat. They kick particles, and edit the target that the wind follows. Both
/// effects wear off, and the picture heals.
class Tools {
 public:
  /// The next update applies the events in order, and a `beat` of a strength from 0 to 1. Where the sand
  /// keeps grooves, the plough is a finger that draws them, and does nothing else.
  void begin_step(std::span<const ToolEvent> events, float beat, const Physics& physics);

  /// True while a tool still affects the particles.
  [[nodiscard]] bool active() const;

  /// For `seconds`, which are the `fraction` of what is left of the step. Within a step, a tool moves in a
  /// straight line to its last event.
  ToolActions update(float seconds, float fraction);

 private:
  struct Disc {
    glm::vec2 centre{};
    float radius = 0;
    float age = 0;
  };

  void move_tool(float seconds, float fraction, ToolActions& actions);

  std::vector<ToolEvent> events_;
  ToolEvent held_;        ///< The latest event of a tool that is held.
  glm::vec2 position_{};  ///< Of the tool that is held, on its way to `held_`.
  Blow beat_{};           ///< Its speed is 0 if none is due.
  bool finger_ = false;
  std::vector<Disc> furrow_;
  Disc attractor_;
};

/// Of a disc that has come some `way` to its `centre`.
Blow plough_blow(glm::vec2 centre, glm::vec2 way, float radius, float seconds);

/// The cells that a stamp changes.
CellWindow cells_under(const Stamp& stamp, glm::vec2 box, Size grid);
void apply(std::span<const Stamp> stamps, glm::vec2 box, Target& target);

}  // namespace sandreel
