#include "population/tools.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>
#include <utility>

#include "support/numeric.hpp"

namespace sandreel {
namespace {

// In heights and seconds.
constexpr float kPloughRadius = 0.045F;
constexpr float kFingerRadius = 0.018F;
constexpr float kFurrowSeconds = 0.9F;
constexpr float kFastestSpray = 3;
constexpr float kAttractorRadius = 0.17F;
constexpr float kAttractorRate = 7;
constexpr float kBlastRadius = 0.24F;
constexpr float kCraterRadius = 0.12F;
constexpr float kBlastSpeed = 3.5F;

}  // namespace

Blow plough_blow(glm::vec2 centre, glm::vec2 way, float radius, float seconds) {
  const float moved = glm::length(way);
  return {centre,
          direction_of(way),
          kPloughCause,
          radius,
          std::min(moved / seconds, kFastestSpray),
          0.25F * std::min(moved / radius, 1.F)};
}

CellWindow cells_under(const Stamp& stamp, glm::vec2 box, Size grid) {
  return cells_near(stamp.centre,
                    stamp.fills ? 2 * stamp.radius : stamp.radius + box.y / to_float(grid.height), box, grid);
}

void apply(std::span<const Stamp> stamps, glm::vec2 box, Target& target) {
  const glm::vec2 side = box / glm::vec2(target.cover.width(), target.cover.height());
  for (const Stamp& stamp : stamps) {
    const CellWindow window = cells_under(stamp, box, target.cover.size());
    each_cell(window.size, [&](int x, int y) {
      const glm::ivec2 cell = window.first + glm::ivec2(x, y);
      const float outside = glm::distance((glm::vec2(cell) + 0.5F) * side, stamp.centre) - stamp.radius;
      float& cover = target.cover.row(cell.y)[cell.x];
      float& distance = target.distance.row(cell.y)[cell.x];
      const glm::vec2 after = stamped({cover, distance}, outside, side.y, stamp.fills);
      cover = after.x;
      distance = after.y;
    });
  }
  if (!stamps.empty()) target.distance.mirror_border();
}

void Tools::begin_step(std::span<const ToolEvent> events, float beat, const Physics& physics) {
  finger_ = physics.leaves_grooves() && physics.mark_time > 0;
  events_.assign(events.begin(), events.end());
  // A poured picture loses what is kicked, so there a beat kicks fewer.
  beat_ = {{}, {}, kBeatCause, 0, physics.beat * beat, physics.pours() ? 0.25F : 1};
}

bool Tools::active() const { return held_.tool != Tool::kNone || !furrow_.empty() || attractor_.radius > 0; }

void Tools::move_tool(float seconds, float fraction, ToolActions& actions) {
  const glm::vec2 from = std::exchange(position_, glm::mix(position_, held_.position, fraction));
  if (held_.tool != Tool::kPlough) return;
  const float radius = (finger_ ? kFingerRadius : kPloughRadius) * held_.size;
  const float moved = glm::distance(from, position_);
  if (finger_) {
    const int steps = 1 + static_cast<int>(std::min(moved / (0.4F * radius), 256.F));
    for (int step = 1; step <= steps; ++step)
      actions.finger.push_back({glm::mix(from, position_, to_float(step) / to_float(steps)), radius});
    return;
  }
  if (!furrow_.empty() && glm::distance(furrow_.back().centre, position_) < 0.2F * radius) {
    furrow_.back().age = 0;
  } else {
    const int steps = 1 + static_cast<int>(std::min(moved / (0.4F * radius), 64.F));
    for (int step = 1; step <= steps; ++step)
      furrow_.push_back({glm::mix(from, position_, to_float(step) / to_float(steps)), radius});
  }
  if (moved > 0) actions.blows.push_back(plough_blow(position_, position_ - from, radius, seconds));
}

ToolActions Tools::update(float seconds, float fraction) {
  assert(seconds > 0 && fraction > 0 && fraction <= 1);
  ToolActions actions;
  if (beat_.speed > 0) actions.blows.push_back(std::exchange(beat_, {}));
  for (const ToolEvent& event : std::exchange(events_, {})) {
    if (event.tool == Tool::kBall) continue;  // the solver has it
    if (event.tool == Tool::kBlast) {
      furrow_.push_back({event.position, kCraterRadius * event.size});
      const float speed = kBlastSpeed * std::sqrt(event.size);
      actions.blows.push_back({event.position, {}, kBlastCause, kBlastRadius * event.size, speed, 0});
      continue;
    }
    if (event.tool != held_.tool) {
      move_tool(seconds, 1, actions);  // finishes the stroke
      position_ = event.position;
    }
    held_ = event;
  }
  if (!active()) return actions;
  move_tool(seconds, fraction, actions);

  const bool attracting = held_.tool == Tool::kAttract;
  if (attracting) attractor_.centre = position_;
  attractor_.radius = mix(attractor_.radius, attracting ? kAttractorRadius * held_.size : 0,
                          std::min(kAttractorRate * seconds, 1.F));
  if (!attracting && attractor_.radius < 0.05F * kAttractorRadius * held_.size) attractor_.radius = 0;
  if (attractor_.radius > 0) actions.stamps.push_back({attractor_.centre, attractor_.radius, true});
  for (Disc& disc : furrow_) {
    const float faded = disc.age / kFurrowSeconds;
    actions.stamps.push_back({disc.centre, disc.radius * (1 - faded * faded)});
    disc.age += seconds;
  }
  std::erase_if(furrow_, [](const Disc& disc) { return disc.age >= kFurrowSeconds; });
  return actions;
}

}  // namespace sandreel
