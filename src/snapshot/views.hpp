#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <optional>

namespace sandreel {

enum class Reference { kNone, kSource, kMask };

/// Diagnostic views of the simulation. They are not part of a look.
struct Views {
  Reference reference = Reference::kNone;  ///< A picture to compare the particles with.
  bool beside = false;                     ///< Otherwise it is inset.
  bool contours = false;
  bool wind = false;
  bool grid = false;
  bool force_chains = false;
  bool loupe = false;  ///< It stays open.
  bool metrics = false;

  /// The grains around a place are wanted, for the loupe or its plots. With no place, the engine picks one.
  bool sample = false;
  std::optional<glm::vec2> sample_centre{};

  [[nodiscard]] bool annotate() const { return contours || wind || grid || force_chains; }
  bool operator==(const Views&) const = default;
};

/// A line of a view, in the particles' units.
struct Stroke {
  glm::vec2 from;
  glm::vec2 to;
  std::uint32_t colour;
  float weight = 1;  ///< Its width in pixels, in a picture of 720 rows.
  bool arrow = false;
};

/// Measures of one step that cost time, and so are taken only for the plots.
struct Metrics {
  float match = 0;           ///< Intersection over union, of the particles and the picture.
  float kinetic_energy = 0;  ///< The mean, for a mass of 1.
  float overlap = 0;         ///< Its 99th percentile, over the diameter.
};

}  // namespace sandreel
