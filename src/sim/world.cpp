#include "sim/world.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "sim/cell_guide.hpp"
#include "support/numeric.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

constexpr float kEasingRate = 12;  // 1/s: how fast the number and the packing of grains may change
constexpr float kCellsPerGrain = 1.1F;

// Conserved grains never vanish: they keep this share of their area. They regain it all in about
// `swell_time`, since this is about e to the minus kGrowthPerSwell.
constexpr float kLeastArea = 0.01F;
constexpr float kGrowthPerSwell = 4.6F;

float ease(float now, float wanted, float seconds) {
  const float most = std::exp(kEasingRate * seconds);
  return now == 0 ? wanted : std::clamp(wanted, now / most, now * most);
}

Size grid_for(const Params& params, float particles, float aspect) {
  if (params.simulation == SimulationKind::kSand || params.guide == GuideKind::kWind)
    return force_grid(particles, aspect);
  const Size cells = cells_in(aspect, params.cell_size);
  return {cells.width * CellGuide::kDetail, cells.height * CellGuide::kDetail};
}

int head_count(const Params& params, float particles, float white_share) {
  if (params.population != PopulationRule::kFollow) return round_to_int(particles);
  return round_to_int(mix(std::min(to_float(params.least_particles), particles), particles, white_share));
}

}  // namespace

Size force_grid(float particles, float aspect) {
  const float rows = std::sqrt(kCellsPerGrain * particles / aspect);
  const auto even = [](float cells) { return std::max(4, 2 * round_to_int(cells / 2)); };
  return {even(rows * aspect), even(rows)};
}

Size World::prepare(const Params& params, float seconds) {
  params_ = params;
  times_ = {};
  // Grains that grew at a stroke would fly apart.
  particles_ = ease(particles_, to_float(params.particles), seconds);
  packing_ = ease(packing_, params.packing, seconds);

  const Size grid = grid_for(params, particles_, box_.x);
  const float mean_square = 1 + GrainScale::kSizeVariance * params.size_spread * params.size_spread;
  scale_ = {std::sqrt(packing_ * box_.x / (std::numbers::pi_v<float> * particles_ * mean_square)),
            params.size_spread, to_float(grid.area()) / (particles_ * mean_square)};
  if (drive_.size() != grid) {
    drive_ = VectorField(grid);
    wind_.emplace(grid);
  }
  return grid;
}

void World::update(const Passage& passage, float elapsed, float seconds, Grains& grains) {
  const Stopwatch watch(times_.population);
  const float ahead = std::min((elapsed + params_.lookahead) / passage.seconds, 1.F);
  blend(passage.from, passage.to, mix(passage.share_before, passage.share_after, ahead), aim_);
  meddling_.act(seconds, seconds / std::max(passage.seconds - elapsed + seconds, seconds), box_, aim_,
                population_, grains);
  const bool conserved = params_.population == PopulationRule::kConserved;
  area_ = std::min(conserved ? std::max(aim_.white_share, kLeastArea) : 1,
                   area_ * std::exp(std::min(seconds / params_.swell_time, 1.F) * kGrowthPerSwell));
  population_.balance(head_count(params_, particles_, aim_.white_share), passage.to, scale_.shrunk(area_),
                      grains);
  population_.age(seconds, params_, scale_.shrunk(area_), grains);
}

const VectorField& World::blow(const DriveRule& rule) {
  const Stopwatch watch(times_.wind);
  const Grid& pressure =
      params_.wind ? wind_->pressure(population_.density(), aim_.cover, params_.wind_leak) : wind_->still();
  stencils().drive(pressure, aim_.distance, box_ / glm::vec2(pressure.width(), pressure.height()), rule,
                   drive_);
  return drive_;
}

}  // namespace sandreel
