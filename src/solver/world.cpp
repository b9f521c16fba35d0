#include "solver/world.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numbers>

#include "boids/cell_guide.hpp"
#include "support/numeric.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

constexpr float kEasingRate = 12;  // 1/s: how fast the number and the packing of grains may change
constexpr float kCellsPerGrain = 1.1F;
constexpr float kPouredBeatShare = 0.25F;  // a poured picture loses what is kicked, so a beat kicks fewer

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

int active_count(const Physics& physics, float particles, float white_fraction) {
  if (physics.population == PopulationRule::kFixed || physics.population == PopulationRule::kConserved)
    return round_to_int(particles);
  return round_to_int(mix(std::min(to_float(physics.least_particles), particles), particles, white_fraction));
}

}  // namespace

Size force_grid(float particles, float aspect) {
  const float rows = std::sqrt(kCellsPerGrain * particles / aspect);
  const auto even = [](float cells) { return std::max(4, 2 * round_to_int(cells / 2)); };
  return {even(rows * aspect), even(rows)};
}

Size World::prepare(const Physics& physics, float seconds) {
  asked_ = physics;
  physics_ = held_physics(physics);
  times_ = {};
  // Grains that grew suddenly would fly apart.
  count_ = ease(count_, to_float(physics.particles), seconds);
  packing_ = ease(packing_, physics.packing, seconds);

  const Size grid = grid_for(physics, count_, box_.x);
  const float mean_square = 1 + GrainScale::kSizeVariance * physics.size_spread * physics.size_spread;
  scale_ = {std::sqrt(packing_ * box_.x / (std::numbers::pi_v<float> * count_ * mean_square)),
            physics.size_spread, to_float(grid.area()) / (count_ * mean_square)};
  if (drive_.size() != grid) {
    drive_ = VectorField(grid);
    wind_.emplace(grid);
  }
  return grid;
}

void World::begin_step(const SolverStep& step, Particles& particles) {
  assert(step.from.cover.size() == drive_.size() && step.to.cover.size() == drive_.size());
  trails_.retag(population_.begin_step(particles));
  if (physics_.rendition != Rendition::kTone || (physics_.streaks == 0 && physics_.mark_time == 0)) {
    marks_.reset();
  } else {
    if (!marks_ || marks_->size() != drive_.size()) marks_.emplace(drive_.size(), box_);
    marks_->age(step.seconds, physics_.streaks, physics_.mark_time);
  }
  tools_.begin_step(step.tool_events, physics_.beat * step.beat,
                    marks_ && physics_.mark_time > 0 ? &*marks_ : nullptr);
  if (physics_.pours() && !pour_) pour_.emplace(box_, population_.active_count());
  if (pour_) pour_->begin_step(asked_, scale_, step.stage, step.effort, step.seconds);
  if (pour_ && !physics_.pours() && pour_->counts().in_air == 0) pour_.reset();
}

void World::kick(const KickRule& rule, KickCause cause, Particles& particles) {
  if (pour_ && cause == KickCause::kTool) pour_->kick_heap(rule);
  if (!physics_.pours() || cause == KickCause::kTool) return population_.kick(particles, rule);
  population_.kick(
      particles, [&](glm::vec2 position, float chance) { return rule(position, chance / kPouredBeatShare); });
}

void World::update(const SolverStep& step, float elapsed, float seconds, Particles& particles) {
  assert(seconds > 0 && elapsed >= seconds);
  std::optional<Stopwatch> watch(times_.population);
  const float ahead = std::min((elapsed + physics_.lookahead) / step.seconds, 1.F);
  blend(step.from, step.to, mix(step.blend_start, step.blend_end, ahead), target_);
  tools_.update(seconds, seconds / std::max(step.seconds - elapsed + seconds, seconds), box_, target_,
                [&](const KickRule& rule, KickCause cause) { kick(rule, cause, particles); });
  if (marks_) marks_->apply(target_.cover);
  update_seconds_ = seconds;
  const bool conserved = physics_.population == PopulationRule::kConserved;
  area_ = std::min(conserved ? std::max(target_.white_fraction, kMinArea) : 1,
                   area_ * std::exp(std::min(seconds / physics_.swell_time, 1.F) * kGrowthPerSwell));
  const GrainScale scale = scale_.shrunk(area_);
  if (pour_ && physics_.pours()) {
    pour_->exchange(count_, step.demands, elapsed - seconds, seconds,
                    {target_, scale, density_, population_, particles});
  } else {
    balancer_.balance(active_count(physics_, count_, target_.white_fraction), step.to, scale, density_,
                      population_, particles);
  }
  population_.age(seconds, physics_, scale, density(), particles);
  watch.reset();
  if (pour_) pour_->advance(seconds, step.interrupted);
}

const VectorField& World::solve_wind(const DriveRule& rule) {
  const Stopwatch watch(times_.wind);
  const Grid& cover = pour_ && physics_.pours() ? pour_->cover_for_wind(target_, density_) : target_.cover;
  const Grid& pressure =
      physics_.wind ? wind_->pressure(density(), cover, physics_.wind_leak) : wind_->still();
  stencils().drive(pressure, target_.distance, box_ / glm::vec2(pressure.width(), pressure.height()), rule,
                   drive_);
  if (marks_ && physics_.streaks > 0) marks_->note_motion(drive_, 1 / rule.damping, update_seconds_);
  return drive_;
}

}  // namespace sandreel
