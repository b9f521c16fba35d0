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

// Seconds by which the forces aim ahead in the fade, so that the sand has arrived when the step ends.
constexpr float kAnticipation = 0.018F;

float ease(float now, float wanted, float seconds) {
  const float most = std::exp(kEasingRate * seconds);
  return now == 0 ? wanted : std::clamp(wanted, now / most, now * most);
}

int count_for(int per_reference, const Passage& passage) {
  const double exact = passage.seconds / kReferenceSeconds * passage.effort.share * per_reference;
  // A frame that is long only by the rounding of its timestamp gets no extra one.
  return std::max(1, static_cast<int>(std::ceil(exact - std::min(0.15, 0.025 * exact))));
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
  const int substeps = count_for(params_.substeps, passage);
  const int updates = std::min(count_for(params_.wind_updates, passage), substeps);
  const float dt = passage.seconds / to_float(substeps);
  const int longest_run = (substeps + updates - 1) / updates;
  const StableValues stable = stable_values(params_, dt, dt * to_float(longest_run));
  const Forces forces{box_,      stable.stiffness, stable.dashpot, params_.gravity, params_.damping,
                      kTopSpeed, &drive_};

  substeps_ = to_float(kReferenceSeconds / dt);
  limits_ = stable.limits;

  population_.begin_step(dem_.edit());
  for (int update = 0; update < updates; ++update) {
    const int first = substeps * update / updates;
    const int last = substeps * (update + 1) / updates;
    const float ahead = (to_float(last) * dt + kAnticipation) / passage.seconds;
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
  population_.balance(wanted, passage.to, scale_, dem_.edit());
  population_.age(seconds, params_, scale_, dem_.edit());

  const Grid& pressure =
      params_.wind ? wind_->pressure(population_.density(), target_.cover) : wind_->still();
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
