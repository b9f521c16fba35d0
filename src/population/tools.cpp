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
constexpr float kBeatDepth = 0.03F;

glm::vec2 direction(glm::vec2 offset) { return offset / std::max(glm::length(offset), 1e-6F); }

/// Fills a disc of the target, or empties it.
void stamp(glm::vec2 centre, float radius, bool fill, glm::vec2 box, Target& target) {
  const glm::ivec2 cells(target.cover.width(), target.cover.height());
  const glm::vec2 cell = box / glm::vec2(cells);
  const float reach = fill ? 2 * radius : radius + cell.y;
  const glm::ivec2 min = glm::max(glm::ivec2((centre - reach) / cell), 0);
  const glm::ivec2 max = glm::min(glm::ivec2((centre + reach) / cell), cells - 1);
  for (int y = min.y; y <= max.y; ++y) {
    for (int x = min.x; x <= max.x; ++x) {
      const float outside = glm::distance((glm::vec2(x, y) + 0.5F) * cell, centre) - radius;
      const float inside = std::clamp(0.5F - outside / cell.y, 0.F, 1.F);
      float& cover = target.cover.row(y)[x];
      float& distance = target.distance.row(y)[x];
      cover = fill ? std::max(cover, inside) : std::min(cover, 1 - inside);
      distance = fill ? std::min(distance, outside) : std::max(distance, -outside);
    }
  }
}

}  // namespace

void Tools::begin_step(std::span<const ToolEvent> events, float beat_speed, Marks* finger) {
  finger_ = finger;
  events_.assign(events.begin(), events.end());
  beat_speed_ = beat_speed;
}

bool Tools::active() const { return held_.tool != Tool::kNone || !furrow_.empty() || attractor_.radius > 0; }

void Tools::move_tool(float seconds, float fraction, const Kicker& kick) {
  const glm::vec2 from = std::exchange(position_, glm::mix(position_, held_.position, fraction));
  if (held_.tool != Tool::kPlough) return;
  const float radius = (finger_ != nullptr ? kFingerRadius : kPloughRadius) * held_.size;
  const float moved = glm::distance(from, position_);
  if (finger_ != nullptr) {
    const int steps = 1 + static_cast<int>(std::min(moved / (0.4F * radius), 256.F));
    for (int step = 1; step <= steps; ++step)
      finger_->draw(glm::mix(from, position_, to_float(step) / to_float(steps)), radius);
    return;
  }
  if (!furrow_.empty() && glm::distance(furrow_.back().centre, position_) < 0.2F * radius) {
    furrow_.back().age = 0;
  } else {
    const int steps = 1 + static_cast<int>(std::min(moved / (0.4F * radius), 64.F));
    for (int step = 1; step <= steps; ++step)
      furrow_.push_back({glm::mix(from, position_, to_float(step) / to_float(steps)), radius});
  }
  if (moved == 0) return;
  const float speed = std::min(moved / seconds, kFastestSpray);
  const float probability = 0.25F * std::min(moved / radius, 1.F);
  const auto rule = [&](glm::vec2 position, float chance) -> Kick {
    if (chance > probability || glm::distance(position, position_) > 1.3F * radius) return {};
    return {speed * (direction(position_ - from) + direction(position - position_)),
            0.2F + 0.4F * chance / probability};
  };
  kick(rule, KickCause::kTool);
}

void Tools::blast(const ToolEvent& event, const Kicker& kick) {
  furrow_.push_back({event.position, kCraterRadius * event.size});
  const auto rule = [&](glm::vec2 position, float chance) -> Kick {
    const float near = 1 - glm::distance(position, event.position) / (kBlastRadius * event.size);
    if (near < 0.3F * chance) return {};
    const float speed = kBlastSpeed * std::sqrt(event.size) * (0.3F + near) * (0.4F + chance);
    return {speed * direction(position - event.position), 0.3F + 0.9F * glm::fract(64 * chance)};
  };
  kick(rule, KickCause::kTool);
}

void Tools::kick_outline(glm::vec2 box, const Target& target, const Kicker& kick) const {
  const Grid& distance = target.distance;
  const glm::ivec2 cells(distance.width(), distance.height());
  const auto rule = [&](glm::vec2 position, float chance) -> Kick {
    const glm::ivec2 cell = glm::min(glm::ivec2(position / box * glm::vec2(cells)), cells - 1);
    const float* here = distance.row(cell.y) + cell.x;
    // Deep inside, and where there is no outline, a few hop up.
    if (chance > std::max(1 + *here / kBeatDepth, 0.06F)) return {};
    const glm::vec2 outward(here[1] - here[-1], here[distance.stride()] - here[-distance.stride()]);
    const float strength = glm::fract(64 * chance);
    return {beat_speed_ * (0.15F + strength * strength) * (direction(outward) + glm::vec2(0, 0.5F)),
            0.08F + 0.12F * strength};
  };
  kick(rule, KickCause::kBeat);
}

void Tools::update(float seconds, float fraction, glm::vec2 box, Target& target, const Kicker& kick) {
  assert(seconds > 0 && fraction > 0 && fraction <= 1);
  if (beat_speed_ > 0) kick_outline(box, target, kick);
  beat_speed_ = 0;
  for (const ToolEvent& event : std::exchange(events_, {})) {
    if (event.tool == Tool::kBlast) {
      blast(event, kick);
      continue;
    }
    if (event.tool != held_.tool) {
      move_tool(seconds, 1, kick);  // finishes the stroke
      position_ = event.position;
    }
    held_ = event;
  }
  if (!active()) return;
  move_tool(seconds, fraction, kick);

  const bool attracting = held_.tool == Tool::kAttract;
  if (attracting) attractor_.centre = position_;
  attractor_.radius = mix(attractor_.radius, attracting ? kAttractorRadius * held_.size : 0,
                          std::min(kAttractorRate * seconds, 1.F));
  if (!attracting && attractor_.radius < 0.05F * kAttractorRadius * held_.size) attractor_.radius = 0;
  if (attractor_.radius > 0) stamp(attractor_.centre, attractor_.radius, true, box, target);
  for (Disc& disc : furrow_) {
    const float faded = disc.age / kFurrowSeconds;
    stamp(disc.centre, disc.radius * (1 - faded * faded), false, box, target);
    disc.age += seconds;
  }
  std::erase_if(furrow_, [](const Disc& disc) { return disc.age >= kFurrowSeconds; });
  target.distance.mirror_border();
}

}  // namespace sandreel
