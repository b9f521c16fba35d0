#include "dem/stepping.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numbers>

#include "field/stencils.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

// With implicit drag, symplectic Euler is stable while m (k dt² + 2 c dt) < 4 (1 + damping dt / 2), where
// m, the stiffest mode over one contact, is 6 for a hexagonal packing.
constexpr float kContactBudget = 0.6F;
constexpr float kMaxDragBonus = 0.4F;     // grains that are leaving have little drag
constexpr float kBoundaryBudget = 0.25F;  // for boundary dt²: it is one more spring

// Hertz's law is as stiff as the linear one at this overlap (a fraction of the diameter), and linear beyond
// it. Just below it, its slope is 1.5 times as steep.
constexpr float kHertzOverlap = 0.1F;
constexpr float kHertzSlope = 1.5F;

// Friction's springs and dashpots also turn the grains, which adds stiffer modes.
constexpr float kRoughSprings = 1.4F;
constexpr float kRoughDashpots = 2;

constexpr float kMaxCohesiveOverlap = 0.1F;  // over the diameter

constexpr float kDroppingGravity = 5;

/// Such sand would stay where it is when the picture lets go of it.
bool is_weightless(const Physics& physics) {
  return physics.simulation == SimulationKind::kSand && !physics.pours() && physics.gravity < 0.5F;
}

float stiffest(const Physics& physics, float dt) {
  const bool rough = is_rough(physics);
  const float springs =
      std::max(physics.contact_law == ContactModel::kHertz ? kHertzSlope : 1, rough ? kRoughSprings : 1);
  // With c = ratio sqrt(2 k), the bound is a quadratic in dt sqrt(k).
  const float linear =
      std::numbers::sqrt2_v<float> * physics.contact_damping * (rough ? kRoughDashpots : 1) / springs;
  const float budget = kContactBudget * (1 + std::min(physics.damping * dt / 2, kMaxDragBonus)) / springs;
  const float root = (std::sqrt(linear * linear + budget) - linear) / dt;
  return root * root;
}

constexpr float kModerateSpeed = 0.04F;   // heights/s, as a mean over all the sand
constexpr float kCalmingSeconds = 0.07F;  // sand goes on jostling after it has arrived

Stepping divide_step(const Physics& physics, float radius, float seconds, float fraction) {
  const int substeps = count_for(to_float(physics.substeps) * fraction, seconds);
  const int updates = std::min(count_for(to_float(physics.wind_updates) * fraction, seconds), substeps);
  const int longest_run = (substeps + updates - 1) / updates;
  const float dt = seconds / to_float(substeps);
  assert(updates >= 1 && updates <= substeps);
  return {substeps, updates, dt, stable_values(physics, dt, dt * to_float(longest_run), radius)};
}

}  // namespace

StableValues stable_values(const Physics& physics, float dt, float wind_period, float radius) {
  assert(dt > 0 && wind_period >= dt && radius > 0);
  StableValues stable{};
  const auto limit = [&](std::string_view name, float asked, std::string_view remedy, float used) {
    if (used != asked) stable.limits.push_back({name, remedy, used});
    return used;
  };
  const bool capped = physics.stepping == SteppingRule::kAdaptive && physics.most_substeps < physics.substeps;
  const std::string_view steps = capped ? "most_substeps" : "substeps";
  const auto bounded = [&](std::string_view name, float asked, float most) {
    return limit(name, asked, steps, physics.safe_steps ? std::min(asked, most) : asked);
  };
  const float stiffness = bounded("stiffness", physics.stiffness, stiffest(physics, dt));
  const float cohesion = limit("cohesion", physics.cohesion, "stiffness",
                               std::min(physics.cohesion, kMaxCohesiveOverlap * 2 * radius * stiffness));
  stable.boundary = bounded("boundary", physics.boundary, kBoundaryBudget / (dt * dt));
  stable.wind_response =
      limit("wind_response", physics.wind_response, "wind_updates",
            std::max(physics.wind_response, physics.wind ? kMinResponse * wind_period : 0));
  stable.contact = {
      .stiffness = stiffness,
      .dashpot = physics.contact_damping * std::sqrt(2 * stiffness),
      .hertz_length = physics.contact_law == ContactModel::kHertz ? radius * std::sqrt(kHertzOverlap) : 0,
      .friction = physics.friction,
      .rolling_friction = physics.rolling_friction,
      .adhesion = cohesion / (radius / 2)};
  return stable;
}

Forces forces_for(const Physics& physics, const ContactLaw& pair, glm::vec2 box) {
  constexpr float kTopSpeed = 25;  // heights/s
  ContactLaw side = pair;
  side.dashpot *= 2;  // the effective mass is twice a pair's
  side.adhesion = 0;  // or grains would hang from the top of the picture
  return {box, pair, side, physics.gravity, physics.damping, kTopSpeed};
}

DriveRule Stepping::drive_rule(const Physics& physics) const {
  return {1 / stable.wind_response, physics.wind_speed, physics.damping, stable.boundary,
          physics.boundary_reach};
}

float longest_substep(Physics physics) {
  physics.damping = 0;
  return std::sqrt(stiffest(physics, 1) / physics.stiffness);
}

Physics loosened(Physics physics) {
  // What is left of each as the hold comes to 0.
  constexpr float kDamping = 0.014F;
  constexpr float kWindGain = 0.055F;
  constexpr float kBoundary = 0.001F;
  if (physics.hold == 1) return physics;
  const float slack = std::pow(1 - physics.hold, 0.75F);  // the first of it would not show otherwise
  physics.damping *= std::pow(kDamping, slack);
  physics.wind_response /= std::pow(kWindGain, slack);
  physics.boundary *= physics.hold > 0 ? std::pow(kBoundary, slack) : 0;
  if (is_weightless(physics)) physics.gravity = mix(physics.gravity, kDroppingGravity, slack);
  physics.wind = physics.wind && physics.hold > 0;
  return physics;
}

Physics dropped(Physics physics) {
  constexpr float kDroppingHold = 0.15F;
  if (physics.hold >= kDroppingHold || !is_weightless(physics) ||
      physics.population != PopulationRule::kFollow)
    return physics;
  physics.population = PopulationRule::kPour;
  physics.gravity = kDroppingGravity;
  physics.friction = 0.7F;  // these two act only in the heap
  physics.rolling_friction = 0.5F;
  return physics;
}

int count_for(float per_reference, float seconds) {
  const double exact = seconds / kReferenceSeconds * per_reference;
  // A frame that is long only because its timestamp was rounded gets no extra step.
  return std::max(1, static_cast<int>(std::ceil(exact - std::min(0.15, 0.025 * exact))));
}

void MotionEstimate::observe(const Grid& density, const Target& from, const Target& to, float seconds) {
  // Sand outside the coming shape has to reach it, and the new parts of that shape have to be reached.
  const Stencils& run = stencils();
  const Grid& sand = density.size() == to.cover.size() ? density : from.cover;
  const float leaving = to.white_fraction > 0 ? run.sum_outside(sand, to.distance) : 0;
  const float arriving = run.sum_outside(to.cover, from.distance);
  const float amount = std::max({run.sum(sand), to_float(to.cover.size().area()) * to.white_fraction, 1.F});
  speed_ = std::max((leaving + arriving) / amount / seconds, speed_ * std::exp(-seconds / kCalmingSeconds));
}

// A cut is many times faster than moderate motion, and each further substep gains less than the last.
float MotionEstimate::need() const { return std::pow(speed_ / kModerateSpeed, 0.25F); }

Stepping plan_step(const Physics& physics, float radius, float seconds, float need, float effort) {
  const auto blame = [effort](Stepping stepping) {
    for (Limit& limit : stepping.stable.limits) limit.remedy = effort < 1 ? "" : limit.remedy;
    return stepping;
  };
  if (physics.stepping == SteppingRule::kFixed) return blame(divide_step(physics, radius, seconds, effort));
  const auto bounded = [&](float fraction) {
    const float wanted =
        std::max(std::round(fraction * to_float(physics.substeps)), to_float(physics.least_substeps));
    return std::min(wanted, to_float(physics.most_substeps)) / to_float(physics.substeps);
  };
  // Finer steps help only because they allow stiffer grains and a quicker wind.
  const float gain = std::max(bounded(need), 1.F);
  Physics scaled = physics;
  scaled.stiffness *= gain * gain;
  scaled.wind_response /= gain;
  Stepping stepping = divide_step(scaled, radius, seconds, bounded(need) * effort);
  // Calm sand is meant to be softer, so the limits that are reported are those of moderate motion.
  stepping.stable.limits =
      divide_step(physics, radius, seconds, std::min(bounded(1), 1.F) * effort).stable.limits;
  return blame(stepping);
}

ContactFigures contact_figures(const Physics& physics, float radius) {
  const auto seconds = to_float(kReferenceSeconds);
  const Stepping plan = plan_step(physics, radius, seconds, 1, 1);
  ContactFigures figures{plan.stable.limits, stiffest(physics, plan.dt)};
  while (stiffest(physics, seconds / to_float(figures.substeps_needed)) < physics.stiffness)
    ++figures.substeps_needed;
  // A pair swings at sqrt(2 k), and parts when its dashpot would pull. This is the phase by then.
  const float ratio = physics.contact_damping;
  const float phase = ratio < 1 ? 2 * std::acos(ratio) / std::sqrt(1 - ratio * ratio) : 2;
  figures.restitution = std::exp(-ratio * phase);
  figures.collision_substeps = phase / std::sqrt(2 * plan.stable.contact.stiffness) / plan.dt;
  return figures;
}

float slow_step_seconds(const Physics& physics, int slowing) {
  const int substeps = (physics.substeps + slowing - 1) / slowing;
  return to_float(kReferenceSeconds * substeps / physics.substeps);
}

}  // namespace sandreel
