#pragma once
// The ways in which a particle gets its tone, which is its place in the palette.
#include <span>

#include "population/population.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// Sets all of a snapshot's particle but its layer, opacity and age, with the tone that it was born with.
inline void describe(const Identity& identity, glm::vec2 position, glm::vec2 velocity, float radius,
                     Colouring colouring, Particle& particle) {
  particle.id = identity.id;
  particle.position = position;
  particle.velocity = velocity;
  particle.radius = radius;
  particle.tone = colouring == Colouring::kBirthplace ? identity.stratum : identity.tone;
  particle.start_position = identity.start_position;
  particle.start_radius = identity.start_radius;
  particle.stratum = identity.stratum;
  particle.lump = identity.lump;
  particle.colour = identity.colour;
  particle.angle = identity.angle;
  particle.start_angle = identity.start_angle;
}

/// Gives each particle a tone by the load on it.
void tone_by_pressure(std::span<Particle> particles);

}  // namespace sandreel
