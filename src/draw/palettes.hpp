#pragma once

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <vector>

#include "params/params.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// The colours of particles, from the darkest tone to the palest.
constexpr int kShades = 256;
using Shades = std::array<glm::vec3, kShades>;

/// Before any light or grade, as are the next two.
Shades shades_of(const Look& look);

/// The gradient as evenly spaced colours, and the colour of the wall, the paper or the lamp.
ColourList stops_of(const Look& look);
std::uint32_t ground_of(const Look& look);

/// Whether flat particles are drawn darker than their background, and not brighter.
bool darker_than_ground(const Look& look);

/// What is seen around the picture.
glm::vec3 background_colour(const Look& look);

/// The particle's place in the palette as it is drawn, which may follow its speed, or a boid's heading.
inline float tone_of(const Particle& particle, const Look& look, bool boid) {
  constexpr float kMidSpeed = 0.5F;  // heights/s: it gets the middle of the palette
  constexpr glm::vec2 kToTheLight(-0.58F, 0.81F);
  assert(particle.tone >= 0 && particle.tone <= 1);
  if (look.colouring != Colouring::kSpeed && !(boid && look.colouring == Colouring::kPalette))
    return particle.tone;
  const float speed = glm::length(particle.velocity);
  if (look.colouring == Colouring::kSpeed) return mix(speed / (speed + kMidSpeed), particle.tone, 0.08F);
  const glm::vec2 heading = speed > 1e-9F ? particle.velocity / speed : glm::vec2(1, 0);
  return std::clamp(mix(particle.tone, 0.5F + 0.5F * glm::dot(heading, kToTheLight), look.sheen), 0.F, 1.F);
}

/// A sample of the colours that pixels take under this look, or none if they depend on the video.
std::vector<std::uint32_t> gamut_of(const Look& look);

/// From and to a pixel of a ColourPicture.
inline glm::vec3 unpack(std::uint32_t colour) {
  return glm::vec3((colour >> 16U) & 255U, (colour >> 8U) & 255U, colour & 255U) * (1 / 255.F);
}
inline std::uint32_t pack(glm::vec3 colour) {
  const glm::uvec3 levels(colour * 255.F + 0.5F);
  return 0xFF000000U | levels.r << 16U | levels.g << 8U | levels.b;
}

}  // namespace sandreel
