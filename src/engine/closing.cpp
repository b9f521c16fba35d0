#include "engine/closing.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "field/stencils.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

// Of a closing, the most that is left for the last sand to leave in.
constexpr float kFlightPart = 0.45F;

// A longer closing lets go for longer, and is no slower than this.
constexpr float kLongestFall = 0.7F;  // seconds, for one height
constexpr float kLongestBlow = 1.1F;

constexpr float kWindGain = 1.9F;  // over the mean speed that the last sand needs

constexpr float kLastPour = 1;  // seconds before the end: later sand would still be on its way

}  // namespace

Physics closing_physics(Physics physics, const TransitionState& closing) {
  constexpr float kQuickestFade = 0.01F;
  if (!closing) return physics;
  const auto left = to_float(closing.length - closing.seconds);
  physics.fade_time = std::min(physics.fade_time, std::max(left / 2, kQuickestFade));
  physics.floor = physics.floor && left > 0;
  return physics;
}

Sweep sweep_for(const ClosingStep& step, const Physics& physics) {
  const TransitionState& closing = step.closing;
  assert(closing && !opens(closing.kind));
  const auto length = to_float(closing.length);
  Sweep sweep{};
  sweep.low = step.sand.min;
  sweep.high = step.sand.max;
  sweep.stage_min = step.stage.min;
  sweep.stage_max = step.stage.max;
  sweep.time = to_float(std::min(closing.seconds, 2 * closing.length));
  sweep.ahead = to_float(step.played);
  sweep.playing = step.played > 0 ? 1 : 0;

  const bool has_use =
      physics.pours() ? length - sweep.time > kLastPour : physics.population == PopulationRule::kFollow;
  const bool follows = step.moving && has_use;
  sweep.replenishes = sweep.time < length && (follows || step.sought || step.played == 0) ? 1 : 0;

  if (closing.kind == Transition::kFall) {
    sweep.kind = kFallSweep;
    const float drop = std::max(sweep.high.y - sweep.stage_min.y, 0.1F);
    sweep.flight = std::min(kFlightPart * length, kLongestFall * std::sqrt(drop));
    sweep.speed = drop / sweep.flight;
  } else if (closing.kind == Transition::kBlow) {
    sweep.kind = kBlowSweep;
    sweep.flight = std::min(kFlightPart * length, kLongestBlow);
    sweep.speed =
        kWindGain * (sweep.stage_max.x - (step.dunes ? sweep.stage_min.x : sweep.low.x)) / sweep.flight;
  } else {
    sweep.kind = kWipeSweep;
    if (step.dunes) sweep.low.x = std::min(sweep.stage_min.x, 0.F);
    const glm::vec2 last(sweep.stage_max.x + kSweptMargin, std::min(sweep.stage_min.y, 0.F));
    sweep.speed = (way_to(sweep, last) + kWidestRidge) / length;
  }
  sweep.releasing = length - sweep.flight;
  return sweep;
}

float erode(const Sweep& sweep, float aspect, Target& picture) {
  constexpr float kJustOutside = 1e-6F;  // which catches no sand, and pushes none back
  const Size grid = picture.cover.size();
  const glm::vec2 cell = glm::vec2(aspect, 1) / glm::vec2(grid.width, grid.height);
  const float whole = stencils().sum(picture.cover);
  map_cells(grid, [&](int x, int y) {
    float& cover = picture.cover.row(y)[x];
    float& distance = picture.distance.row(y)[x];
    if ((cover == 0 && distance > 0) || !is_swept(sweep, (glm::vec2(x, y) + 0.5F) * cell)) return;
    cover = 0;
    distance = std::max(distance, kJustOutside);
  });
  picture.distance.mirror_border();
  return whole > 0 ? stencils().sum(picture.cover) / whole : 0;
}

}  // namespace sandreel
