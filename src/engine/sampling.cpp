#include "engine/sampling.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "particles/contacts.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr float kSampleRadii = 20;  // of a mean grain, which makes it about 320 packed ones
constexpr float kLargestSample = 0.3F;
constexpr int kSurveyed = 3000;
constexpr float kSmallestCell = 0.04F;  // of the survey, in heights
constexpr int kLeastHeaped = 30;        // so many hide the held sand behind them

bool collides(Layer layer) { return layer == Layer::kHeld || layer == Layer::kHeaped; }

/// The sums over the surveyed grains of one layer in one cell.
struct Crowd {
  float count = 0;
  glm::vec2 position{};
  glm::vec2 velocity{};
  float squared_speed = 0;

  /// Collisions go with the square of the density, and with the speed at which neighbours differ. Grains at
  /// rest still press on each other, and a spray hardly collides.
  [[nodiscard]] float collisions() const {
    const glm::vec2 mean = velocity / count;
    const float spread = std::sqrt(std::max(squared_speed / count - glm::dot(mean, mean), 0.F));
    return count * count * std::clamp(spread, 0.05F, 0.15F);
  }
};

/// The layer and the middle of the best of the square cells, if any has grains.
std::optional<std::pair<Layer, glm::vec2>> busiest_cell(const Snapshot& snapshot, float side) {
  const Stage& stage = snapshot.stage;
  const glm::vec2 middle = (stage.min + stage.max) / 2.F;
  std::map<std::tuple<Layer, int, int>, Crowd> crowds;
  for (const Particle& grain : snapshot.handle->read_some(
           {middle, glm::distance(middle, stage.max), 1 + snapshot.stats.count / kSurveyed})) {
    if (!collides(grain.layer) || grain.position.y < stage.min.y) continue;
    const glm::ivec2 cell((grain.position - stage.min) / side);
    Crowd& crowd = crowds[{grain.layer, cell.x, cell.y}];
    ++crowd.count;
    crowd.position += grain.position;
    crowd.velocity += grain.velocity;
    crowd.squared_speed += glm::dot(grain.velocity, grain.velocity);
  }
  std::optional<std::pair<Layer, glm::vec2>> best;
  float best_score = 0;
  for (const auto& [cell, crowd] : crowds) {
    const auto [layer, column, row] = cell;
    const glm::vec2 place = crowd.position / crowd.count;
    const bool covered =
        crowds.lower_bound({layer, column, row + 2}) != crowds.lower_bound({layer, column + 1, 0});
    // In a pour, the wind does the work of the contacts everywhere but in the dunes.
    const float score = crowd.collisions() * (covered ? 0.1F : 1) * (layer == Layer::kHeaped ? 30.F : 1) *
                        (1 - 0.7F * std::abs(place.x - middle.x) / (stage.max.x - middle.x));
    if (score <= best_score) continue;
    best_score = score;
    best = {layer, place};
  }
  return best;
}

/// The sand's surface runs through the top of a sample there.
glm::vec2 busiest_place(const Snapshot& snapshot, float radius) {
  const float side = std::max(radius, kSmallestCell);
  const auto cell = busiest_cell(snapshot, side);
  if (!cell) return (snapshot.stage.min + snapshot.stage.max) / 2.F;
  const auto [layer, middle] = *cell;
  const float reach = 2 * side / snapshot.stats.mean_radius;
  std::vector<float> heights{middle.y};
  for (const Particle& grain :
       snapshot.handle->read_some({middle, 2 * side, 1 + round_to_int(reach * reach) / kSurveyed})) {
    if (grain.layer == layer && std::abs(grain.position.x - middle.x) < radius / 2)
      heights.push_back(grain.position.y);
  }
  const auto surface = heights.begin() + std::ssize(heights) * 97 / 100;
  std::ranges::nth_element(heights, surface);
  return {middle.x, *surface - radius / 2};
}

}  // namespace

Sample take_sample(const Snapshot& snapshot, std::optional<glm::vec2> centre) {
  const float grain_radius = snapshot.stats.mean_radius;
  Sample sample;
  if (grain_radius == 0) return sample;  // the solver failed in its first step
  sample.radius = std::min(kSampleRadii * grain_radius, kLargestSample);
  sample.centre = centre ? *centre : busiest_place(snapshot, sample.radius);
  sample.picked = !centre;
  sample.ball = snapshot.stats.ball;

  const std::vector<Particle> all = snapshot.handle->read_some({sample.centre, sample.radius + grain_radius});
  const auto count_in = [&](Layer layer) {
    return static_cast<int>(std::ranges::count(all, layer, &Particle::layer));
  };
  if (count_in(Layer::kHeaped) > std::min(count_in(Layer::kHeld), kLeastHeaped))
    sample.layer = Layer::kHeaped;
  for (const Particle& grain : all) {
    if (grain.layer == sample.layer) sample.grains.push_back(grain);
    if (!collides(grain.layer)) sample.in_air.push_back(grain);
  }
  if (!snapshot.boids) sample.contacts = find_contacts(sample.grains);
  for (const Contact& contact : sample.contacts)
    sample.overlap += contact.overlap / to_float(sample.contacts.size());
  for (const Particle& grain : sample.grains)
    sample.kinetic_energy += glm::dot(grain.velocity, grain.velocity) / to_float(2 * sample.grains.size());
  return sample;
}

}  // namespace sandreel
