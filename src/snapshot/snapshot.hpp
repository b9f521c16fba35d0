#pragma once

#include <glm/vec2.hpp>

#include <array>
#include <cstdint>
#include <vector>

#include "params/limits.hpp"
#include "snapshot/views.hpp"
#include "support/numeric.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// Lengths are in picture heights and times in seconds. The origin is at the lower left, y is up.
struct Particle {
  std::uint64_t id = 0;  ///< Never used for another particle.
  glm::vec2 position{};
  glm::vec2 velocity{};
  float radius = 0;
  float opacity = 1;
  float tone = 0.5F;  ///< Its place in the palette, from 0 (dark) to 1 (pale).

  /// Where the step began; for a particle born since, where it was born, with no radius.
  glm::vec2 earlier_position{};
  float earlier_radius = 0;
};

/// Points that lag ever further behind a particle, along the way that it came.
using Trail = std::array<glm::vec2, 3>;

/// What the guide of a flock sees.
struct Overlay {
  struct Cell {
    glm::vec2 centre;
    glm::vec2 way;  ///< At most 1 long.
    int boids;
  };

  Size size;  ///< In cells.
  std::vector<Cell> cells;
};

/// The particles after one step. It is never changed once it has left the engine.
struct Snapshot {
  double earlier_time = 0;  ///< The media time at which the step began.
  double time = 0;
  float aspect = 1;    ///< The width of the box, whose height is 1.
  float substeps = 0;  ///< For each 1/30 s.
  Limits limits;
  bool tones_lost = false;  ///< Ordinary footage is being drawn in black and white.
  std::vector<Particle> particles;
  bool boids = false;
  std::vector<Trail> trails;           ///< One for each particle, or none.
  std::vector<std::uint32_t> colours;  ///< Likewise; they stand in for the palette.
  Overlay overlay;

  // As the views ask.
  bool annotated = false;
  std::vector<Stroke> strokes;
  std::shared_ptr<const ColourPicture> reference;
  Vitals vitals;
};

/// The particle part of the way through its step: `progress` runs from 0 to 1.
inline Particle partway(Particle particle, float progress) {
  particle.position += (particle.earlier_position - particle.position) * (1 - progress);
  particle.radius = mix(particle.earlier_radius, particle.radius, progress);
  return particle;
}

}  // namespace sandreel
