#pragma once
// The ways in which a particle gets its tone, which is its place in the palette, or a colour of its own.
#include <cstdint>
#include <span>
#include <vector>

#include "snapshot/snapshot.hpp"

namespace sandreel {

/// A random tone, plus faint strata by birthplace, which the flow later folds into marbling.
float grain_tone(float chance, glm::vec2 birthplace);

/// Bands that run up through the palette and down again.
float stratum_of(glm::vec2 birthplace);

/// Gives each particle a tone by the load on it.
void tone_by_pressure(std::span<Particle> particles);

/// For each particle, the colour that the picture has where it lies.
std::vector<std::uint32_t> colours_from(const ColourPicture& picture, std::span<const Particle> particles,
                                        float aspect);

}  // namespace sandreel
