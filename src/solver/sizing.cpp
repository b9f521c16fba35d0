#include "solver/sizing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "boids/cell_guide.hpp"
#include "platform/memory.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr float kEasingRate = 12;  // 1/s: how fast the number and the packing of grains may change
constexpr float kCellsPerGrain = 1.1F;
constexpr float kMostWithOwnCell =
    60'000;  // finer grains share cells, which are already finer than most pictures' detail
constexpr double kHostBytesEach = 1200;  // for a pour, with its snapshots and sprites

// Conserved grains never vanish: they keep this fraction of their area. They regain it all in about
// `swell_time`, since it is about exp(-kGrowthPerSwell).
constexpr float kMinArea = 0.01F;
constexpr float kGrowthPerSwell = 4.6F;

float ease(float now, float wanted, float seconds) {
  const float max = std::exp(kEasingRate * seconds);
  return now == 0 ? wanted : std::clamp(wanted, now / max, now * max);
}

Size grid_for(const Physics& physics, float particles, float aspect) {
  if (physics.simulation == SimulationKind::kSand || physics.guide == GuideKind::kWind)
    return force_grid(particles, aspect);
  const Size cells = cells_in(aspect, physics.cell_size);
  return {cells.width * CellGuide::kDetail, cells.height * CellGuide::kDetail};
}

}  // namespace

int most_particles_in_memory() {
  constexpr int kAlwaysAllowed = 2'000'000;
  static const double memory = physical_memory();
  return std::max(round_to_int(std::min(memory / kHostBytesEach, 1e9)), kAlwaysAllowed);
}

std::string too_many_for_memory(int particles) {
  return fmt::format(
      "{} particles would take about {} on the CPU, and this machine's memory holds at most {}", particles,
      format_bytes(kHostBytesEach * particles), most_particles_in_memory());
}

Size grid_of(float cells, float aspect) {
  const float rows = std::sqrt(cells / aspect);
  const auto even = [](float side) { return std::max(4, 2 * round_to_int(side / 2)); };
  return {even(rows * aspect), even(rows)};
}

Size force_grid(float particles, float aspect) {
  return grid_of(kCellsPerGrain * particles * std::min(std::cbrt(kMostWithOwnCell / particles), 1.F), aspect);
}

void Sizing::prepare(const Physics& physics, float seconds) {
  count_ = ease(count_, to_float(physics.particles), seconds);
  packing_ = ease(packing_, physics.packing, seconds);
  grid_ = grid_for(physics, count_, aspect_);
  const float mean_square = 1 + GrainScale::kSizeVariance * physics.size_spread * physics.size_spread;
  scale_ = {std::sqrt(packing_ * aspect_ / (std::numbers::pi_v<float> * count_ * mean_square)),
            physics.size_spread, to_float(grid_.area()) / (count_ * mean_square)};
}

void Sizing::update(const Physics& physics, float white_fraction, float seconds) {
  const bool conserved = physics.population == PopulationRule::kConserved;
  area_ = std::min(conserved ? std::max(white_fraction, kMinArea) : 1,
                   area_ * std::exp(std::min(seconds / physics.swell_time, 1.F) * kGrowthPerSwell));
  const bool fixed = conserved || physics.population == PopulationRule::kFixed;
  filled_ = fixed && physics.pouring_in ? std::max(white_fraction, kMinArea) : 1;
}

GrainScale Sizing::scale() const {
  GrainScale scale = scale_.shrunk(area_);
  if (filled_ < 1) scale.cells_each = filled_ * scale_.cells_each;
  return scale;
}

int Sizing::active_count(const Physics& physics, float white_fraction) const {
  if (physics.population == PopulationRule::kFixed || physics.population == PopulationRule::kConserved)
    return round_to_int(count_);
  return round_to_int(mix(std::min(to_float(physics.least_particles), count_), count_, white_fraction));
}

}  // namespace sandreel
