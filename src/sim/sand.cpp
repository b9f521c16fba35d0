#include "sim/sand.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "field/stencils.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr float kTopSpeed = 25;    // heights/s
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

ContactLaw against_a_wall(ContactLaw law) {
  law.dashpot *= 2;  // the effective mass is twice a pair's
  law.adhesion = 0;  // or grains would hang from the top of the picture
  return law;
}

}  // namespace

Size force_grid(float particles, float aspect) {
  const float rows = std::sqrt(kCellsPerGrain * particles / aspect);
  const auto even = [](float cells) { return std::max(4, 2 * round_to_int(cells / 2)); };
  return {even(rows * aspect), even(rows)};
}

Size Sand::prepare(const Params& params, float seconds) {
  params_ = params;
  // Grains that grew at a stroke would fly apart.
  particles_ = ease(particles_, to_float(params.particles), seconds);
  packing_ = ease(packing_, params.packing, seconds);

  const Size grid = force_grid(particles_, box_.x);
  const float mean_square = 1 + GrainScale::kSizeVariance * params.size_spread * params.size_spread;
  scale_ = {std::sqrt(packing_ * box_.x / (std::numbers::pi_v<float> * particles_ * mean_square)),
            params.size_spread, to_float(grid.area()) / (particles_ * mean_square)};
  if (drive_.size() != grid) {
    drive_ = VectorField(grid);
    wind_.emplace(grid);
  }
  return grid;
}

void Sand::advance(const Passage& passage) {
  if (params_.stepping == SteppingRule::kAdaptive) {
    haste_.observe(population_.density(), passage.from, passage.to, passage.seconds);
  }
  const auto [substeps, updates, dt, stable] = plan_step(
      params_, scale_.shrunk(area_).mean_radius, passage.seconds, haste_.need(), passage.effort.share);
  const Forces forces{
      box_,      stable.contact, against_a_wall(stable.contact), params_.gravity, params_.damping,
      kTopSpeed, &drive_};

  substeps_ = to_float(kReferenceSeconds / dt);
  limits_ = stable.limits;

  population_.begin_step(dem_.edit());
  for (int update = 0; update < updates; ++update) {
    const int first = substeps * update / updates;
    const int last = substeps * (update + 1) / updates;
    const float ahead = (to_float(last) * dt + params_.lookahead) / passage.seconds;
    const float share = std::min(mix(passage.share_before, passage.share_after, ahead), passage.share_after);
    update_fields(passage, share, dt * to_float(last - first), stable);
    for (int substep = first; substep < last; ++substep) {
      dem_.step(forces, dt);
      if (passage.effort.give_up && passage.effort.give_up()) return;
    }
  }
}

void Sand::update_fields(const Passage& passage, float share, float seconds, const StableValues& stable) {
  blend(passage.from, passage.to, share, target_);
  const bool follows = params_.population == PopulationRule::kFollow;
  const int wanted = round_to_int(particles_ * (follows ? target_.white_share : 1));
  const bool conserved = params_.population == PopulationRule::kConserved;
  area_ = std::min(conserved ? std::max(target_.white_share, kLeastArea) : 1,
                   area_ * std::exp(std::min(seconds / params_.swell_time, 1.F) * kGrowthPerSwell));
  population_.balance(wanted, passage.to, scale_.shrunk(area_), dem_.edit());
  population_.age(seconds, params_, scale_.shrunk(area_), dem_.edit());

  const Grid& pressure = params_.wind
                             ? wind_->pressure(population_.density(), target_.cover, params_.wind_leak)
                             : wind_->still();
  const DriveRule rule{box_ / glm::vec2(pressure.width(), pressure.height()),
                       1 / stable.wind_response,
                       params_.wind_speed,
                       params_.damping,
                       stable.boundary,
                       params_.boundary_reach};
  stencils().drive(pressure, target_.distance, rule, drive_);
}

Snapshot Sand::snapshot() const {
  return {.aspect = box_.x,
          .substeps = substeps_,
          .limits = limits_,
          .particles = population_.particles(dem_.grains())};
}

}  // namespace sandreel
