#pragma once

#include <glm/vec2.hpp>

#include <functional>
#include <span>
#include <vector>

#include "field/marks.hpp"
#include "field/target.hpp"
#include "population/population.hpp"
#include "population/tool_event.hpp"

namespace sandreel {

enum class KickCause { kTool, kBeat };
using Kicker = std::function<void(const KickRule&, KickCause)>;

/// The mouse's tools and the beat. They kick particles, and edit the target that the wind follows. Both
/// effects wear off, and the picture heals.
class Tools {
 public:
  /// The next update applies the events in order, and a beat kicks the outline at `beat_speed`.
  /// With a `finger`, the plough draws by that, and does nothing else.
  void begin_step(std::span<const ToolEvent> events, float beat_speed, Marks* finger);

  /// True while a tool still affects the particles.
  [[nodiscard]] bool active() const;

  /// Acts for `seconds`, which are the `fraction` of what is left of the step. Within a step, a tool moves in
  /// a straight line to its last event.
  void update(float seconds, float fraction, glm::vec2 box, Target& target, const Kicker& kick);

 private:
  /// A disc that is taken out of the target, or added to it.
  struct Disc {
    glm::vec2 centre{};
    float radius = 0;
    float age = 0;
  };

  void move_tool(float seconds, float fraction, const Kicker& kick);
  void blast(const ToolEvent& event, const Kicker& kick);
  void kick_outline(glm::vec2 box, const Target& target, const Kicker& kick) const;

  std::vector<ToolEvent> events_;
  ToolEvent held_;        ///< The latest event that was not a blast.
  glm::vec2 position_{};  ///< Of the tool that is held, on its way to `held_`.
  float beat_speed_ = 0;
  Marks* finger_ = nullptr;
  std::vector<Disc> furrow_;
  Disc attractor_;
};

}  // namespace sandreel
