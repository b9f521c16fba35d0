#include "solver/ball_drop.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>

namespace sandreel {
namespace {

// In heights and seconds.
constexpr float kBallOverGrain = 8;  // of their radii
constexpr float kSmallestBall = 0.022F;
constexpr float kLargestBall = 0.06F;
constexpr float kBallDensity = 3;  // over that of the grains
constexpr float kEnteringSpeed = 1;
constexpr float kEnteringSeconds = 0.5F;
constexpr float kLeastBallGravity = 1;  // so that it falls among weightless sand too
constexpr float kBallSeconds = 4;
constexpr float kShrinkingSeconds = 0.6F;
constexpr float kStrikeSeconds = 0.25F;
constexpr float kThawedRadii = 4;
constexpr float kSlowestSplash = 0.3F;

}  // namespace

BallDrop::BallDrop(const ToolEvent& event, const Physics& physics, const Stage& stage, float grain_radius)
    : stage_(stage),
      aim_(event.position.y),
      full_radius_(event.size * std::clamp(kBallOverGrain * grain_radius, kSmallestBall, kLargestBall)) {
  assert(grain_radius > 0);
  ball_.least = stage.min + full_radius_;
  ball_.most = {stage.max.x - full_radius_, kFurthestTool};
  start_position_ = ball_.position = {std::min(std::max(event.position.x, ball_.least.x), ball_.most.x),
                                      std::max(stage.max.y, 1.F) + full_radius_};
  ball_.velocity = {0, -kEnteringSpeed};
  ball_.radius = full_radius_;
  ball_.mass = kBallDensity * std::max(full_radius_ * full_radius_ / (grain_radius * grain_radius), 1.F);
  ball_.gravity = std::max(physics.gravity, kLeastBallGravity);
}

void BallDrop::update(const Physics& physics, float seconds, Pour* pour, ToolActions& actions) {
  age_ += seconds;
  // Sand that fills the frame must not stop it out of sight.
  if (age_ < kEnteringSeconds && ball_.position.y > stage_.max.y - 2 * ball_.radius)
    ball_.velocity.y = std::min(ball_.velocity.y, -kEnteringSpeed);
  if (ball_.near_sand != 0) near_sand_seconds_ += seconds;
  ball_.radius = full_radius_ * std::clamp((kBallSeconds - age_) / kShrinkingSeconds, 0.F, 1.F);

  // One that is aimed at the dunes falls in front of the picture.
  const bool dunes = physics.pours() && physics.floor;
  if (dunes && std::min(aim_, ball_.position.y - ball_.radius) < pour->dune_top()) layer_ = Layer::kHeaped;
  if (!dunes) layer_ = Layer::kHeld;
  ball_.least.y = physics.pours() && !dunes ? -kFurthestTool : stage_.min.y + ball_.radius;
  if (layer_ == Layer::kHeaped) {
    pour->thaw_under({{ball_.position.x, stage_.min.y}, {}, kBlastCause, kThawedRadii * full_radius_, 0, 0});
    return;
  }

  // A wind would blow grains back into it, and holds them too firmly for it to scatter them. Boids touch
  // nothing. So there it also acts as a plough.
  if (!physics.wind && physics.simulation == SimulationKind::kSand) return;
  actions.stamps.push_back({ball_.position, ball_.radius});
  if (const float speed = glm::length(ball_.velocity); speed > kSlowestSplash && ball_.radius > 0)
    actions.blows.push_back(plough_blow(ball_.position, ball_.velocity * seconds, ball_.radius, seconds));
}

bool BallDrop::gone() const { return age_ >= kBallSeconds; }

DroppedBall BallDrop::seen() const {
  return {ball_.position, start_position_, ball_.radius,
          ball_.near_sand != 0 && near_sand_seconds_ < kStrikeSeconds};
}

}  // namespace sandreel
