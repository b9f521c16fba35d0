#pragma once
// Pours, and measures of their sand.
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "kit/show.hpp"

namespace sandreel::test {

constexpr glm::vec2 kMiddle(kAspect / 2, 0.55F);

inline Params pour_of(int particles, const std::vector<std::pair<const char*, const char*>>& settings = {}) {
  Params params = with_particles(particles, "pour");
  for (const auto& [name, value] : settings) set_param(params, name, value);
  return params;
}

inline Readback only(Layer layer, Readback snapshot) {
  std::erase_if(snapshot.particles, [layer](const Particle& grain) { return grain.layer != layer; });
  return snapshot;
}

inline int count_in(Layer layer, const Readback& snapshot) {
  return count_of(only(layer, snapshot).particles);
}
inline int in_air(const Readback& snapshot) {
  return count_in(Layer::kPoured, snapshot) + count_in(Layer::kFalling, snapshot);
}

inline bool heap_awake(const Readback& snapshot) {
  return !snapshot.stats.pour || snapshot.stats.pour->heap_awake;
}

/// The held grains in a disc, over those that fill it.
inline double fill_of(const Readback& snapshot, glm::vec2 centre, float radius, int particles) {
  const Readback held = only(Layer::kHeld, snapshot);
  const auto inside = std::ranges::count_if(held.particles, disc(centre, radius), &Particle::position);
  return static_cast<double>(inside) / (particles * std::numbers::pi * radius * radius / kAspect);
}

inline float peak_of(const Readback& snapshot) {
  float peak = 0;
  for (const Particle& grain : only(Layer::kHeaped, snapshot).particles)
    peak = std::max(peak, grain.position.y);
  return peak;
}

constexpr float kColumn = 0.05F;

/// The depth of the heap's sand in each column from `left`, if it lay packed.
inline std::vector<float> skyline_of(const Readback& snapshot, float left = 0) {
  std::vector<float> depths(static_cast<std::size_t>((kAspect - 2 * left) / kColumn));
  for (const Particle& grain : only(Layer::kHeaped, snapshot).particles) {
    const auto column = static_cast<int>((grain.position.x - left) / kColumn);
    if (column >= 0 && column < count_of(depths) && grain.position.y > 0)
      depths[column] += std::numbers::pi_v<float> * grain.radius * grain.radius / (0.8F * kColumn);
  }
  return depths;
}

/// In degrees: the mean of the steepest quarter of the skyline.
inline float slope_of(const Readback& snapshot) {
  const std::vector<float> depths = skyline_of(snapshot);
  std::vector<float> slopes;
  for (std::size_t k = 2; k < depths.size(); ++k)
    slopes.push_back(glm::degrees(std::atan(std::abs(depths[k] - depths[k - 2]) / (2 * kColumn))));
  std::ranges::sort(slopes, std::greater{});
  slopes.resize(slopes.size() / 4);
  return std::reduce(slopes.begin(), slopes.end()) / to_float(slopes.size());
}

inline double mean_height(const Readback& snapshot) {
  return mean_of(only(Layer::kHeaped, snapshot), [](const Particle& grain) { return grain.position.y; });
}

/// What is left of a disc some frames after it has gone dark.
inline Readback collapse(const Params& params, int frames, std::uint64_t seed = 1) {
  Show show(params, seed);
  show.play(disc(kMiddle, 0.25F), 45);
  return show.play(plain(false), frames);
}

}  // namespace sandreel::test
