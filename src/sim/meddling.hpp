#pragma once

#include <glm/vec2.hpp>

#include <vector>

#include "field/target.hpp"
#include "sim/population.hpp"

namespace sandreel {

/// What the user does to the particles. Lengths are in picture heights, y up.
struct Hand {
  enum class Tool { kNone, kPlough, kAttract };

  Tool tool = Tool::kNone;
  glm::vec2 at{};
  float reach = 1;  ///< Scales every tool.
  int blasts = 0;   ///< A running count: each new one goes off where the hand is.

  bool operator==(const Hand&) const = default;
};

/// The hand and the beat. They act by kicks, and by changing what the wind aims at; both wear off, and the
/// picture heals.
class Meddling {
 public:
  void set_hand(const Hand& hand) { hand_ = hand; }

  /// A beat will kick the outline at this speed.
  void shake(float speed) { shake_ = speed; }

  /// Whether anything is still going on.
  [[nodiscard]] bool busy() const;

  /// Acts for `seconds`, which are `share` of what is left of the step.
  void act(float seconds, float share, glm::vec2 box, Target& aim, Population& population, Grains& grains);

 private:
  /// A disc that is taken out of the aim, or added to it.
  struct Disc {
    glm::vec2 centre{};
    float radius = 0;
    float age = 0;
  };

  void plough(glm::vec2 from, float seconds, Population& population, Grains& grains);
  void blast(Population& population, Grains& grains);
  void kick_outline(glm::vec2 box, const Target& aim, Population& population, Grains& grains) const;

  Hand hand_;
  glm::vec2 at_{};  ///< Follows the hand through each step.
  bool down_ = false;
  int blasts_done_ = 0;
  float shake_ = 0;
  std::vector<Disc> furrow_;
  Disc lure_;
};

}  // namespace sandreel
