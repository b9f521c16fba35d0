#pragma once

#include <glm/vec2.hpp>

#include <optional>
#include <vector>

#include "snapshot/snapshot.hpp"

namespace sandreel {

/// Two particles that touch, by their indices.
struct Contact {
  int first;
  int second;
  float overlap;  ///< Over the sum of their radii.
};

/// The some hundreds of grains in a disc, as a step left them. The loupe shows them.
struct Sample {
  glm::vec2 centre{};
  float radius = 0;
  bool picked = false;  ///< The engine chose its place.

  Layer layer = Layer::kHeld;  ///< Layers pass through each other, so it has only one whose grains touch.
  std::vector<Particle> grains;
  std::vector<Contact> contacts;
  std::vector<Particle> in_air;
  std::optional<DroppedBall> ball;

  float overlap = 0;         ///< The mean of the contacts.
  float kinetic_energy = 0;  ///< The mean of the grains, for a mass of 1.
};

}  // namespace sandreel
