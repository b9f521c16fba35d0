#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <vector>

#include "params/params.hpp"
#include "population/population.hpp"
#include "pour/rules.hpp"
#include "snapshot/stage.hpp"

namespace sandreel {

/// Why a grain is in the air. The later in this list, the fewer layers may take it.
enum class Flight : std::uint8_t {
  kAhead,    ///< Poured for a frame to come.
  kRefill,   ///< Poured for a shortfall that is there already.
  kLetGo,    ///< The picture may catch it again.
  kKnocked,  ///< Only the heap takes it.
  kSpilled,  ///< Nothing takes it.
  kEnded     ///< Another layer has it now.
};

struct AirGrain : Identity {
  glm::vec2 position{};
  glm::vec2 velocity{};
  float radius = 0;
  float drag = 1;  ///< Over the mean.
  Flight flight = Flight::kAhead;
  float spin = 0;  ///< Radians a second.

  [[nodiscard]] bool poured() const { return flight == Flight::kAhead || flight == Flight::kRefill; }
};

/// The grains in free flight. They touch nothing, so they take large steps.
using Air = std::vector<AirGrain>;

/// In 1/s. Most of `damping` is the wind's grip on the sand that is held.
inline float air_drag(const Physics& physics) { return physics.damping / 150; }

/// From 0 to 1.
float gust_phase(double clock);

/// Moves them by gravity, drag and the gusts at the time `clock`. They bounce off the stage's sides.
void fly(Air& air, const Physics& physics, const Stage& stage, double clock, float seconds);

/// The seconds in which a poured grain falls a distance from where it enters.
float fall_time(float distance, const Physics& physics);

}  // namespace sandreel
