#include "sim/meddling.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <utility>

#include "support/numeric.hpp"

namespace sandreel {
namespace {

// In heights and seconds.
constexpr float kBlade = 0.045F;
constexpr float kFurrowLife = 0.9F;
constexpr float kFastestSpray = 3;
constexpr float kLure = 0.17F;
constexpr float kLureRate = 7;
constexpr float kBlastRadius = 0.24F;
constexpr float kCrater = 0.12F;
constexpr float kBlastSpeed = 3.5F;
constexpr float kShakenDepth = 0.03F;

glm::vec2 direction(glm::vec2 way) { return way / std::max(glm::length(way), 1e-6F); }

/// Fills a disc of the aim, or empties it.
void stamp(glm::vec2 centre, float radius, bool fill, glm::vec2 box, Target& aim) {
  const glm::ivec2 cells(aim.cover.width(), aim.cover.height());
  const glm::vec2 cell = box / glm::vec2(cells);
  const float reach = fill ? 2 * radius : radius + cell.y;
  const glm::ivec2 least = glm::max(glm::ivec2((centre - reach) / cell), 0);
  const glm::ivec2 most = glm::min(glm::ivec2((centre + reach) / cell), cells - 1);
  for (int y = least.y; y <= most.y; ++y) {
    for (int x = least.x; x <= most.x; ++x) {
      const float outside = glm::distance((glm::vec2(x, y) + 0.5F) * cell, centre) - radius;
      const float inside = std::clamp(0.5F - outside / cell.y, 0.F, 1.F);
      float& cover = aim.cover.row(y)[x];
      float& distance = aim.distance.row(y)[x];
      cover = fill ? std::max(cover, inside) : std::min(cover, 1 - inside);
      distance = fill ? std::min(distance, outside) : std::max(distance, -outside);
    }
  }
}

}  // namespace

bool Meddling::busy() const {
  return hand_.tool != Hand::Tool::kNone || hand_.blasts != blasts_done_ || !furrow_.empty() ||
         lure_.radius > 0;
}

void Meddling::plough(glm::vec2 from, float seconds, Population& population, Grains& grains) {
  const float blade = kBlade * hand_.reach;
  const float way = glm::distance(from, at_);
  if (!furrow_.empty() && glm::distance(furrow_.back().centre, at_) < 0.2F * blade) {
    furrow_.back().age = 0;
  } else {
    const int steps = 1 + static_cast<int>(std::min(way / (0.4F * blade), 64.F));
    for (int step = 1; step <= steps; ++step)
      furrow_.push_back({glm::mix(from, at_, to_float(step) / to_float(steps)), blade});
  }
  if (way == 0) return;
  const float speed = std::min(way / seconds, kFastestSpray);
  const float odds = 0.25F * std::min(way / blade, 1.F);
  population.knock(grains, [&](glm::vec2 position, float chance) -> Kick {
    if (chance > odds || glm::distance(position, at_) > 1.3F * blade) return {};
    return {speed * (direction(at_ - from) + direction(position - at_)), 0.2F + 0.4F * chance / odds};
  });
}

void Meddling::blast(Population& population, Grains& grains) {
  furrow_.push_back({hand_.at, kCrater * hand_.reach});
  population.knock(grains, [&](glm::vec2 position, float chance) -> Kick {
    const float near = 1 - glm::distance(position, hand_.at) / (kBlastRadius * hand_.reach);
    if (near < 0.3F * chance) return {};
    const float speed = kBlastSpeed * std::sqrt(hand_.reach) * (0.3F + near) * (0.4F + chance);
    return {speed * direction(position - hand_.at), 0.3F + 0.9F * glm::fract(64 * chance)};
  });
}

void Meddling::kick_outline(glm::vec2 box, const Target& aim, Population& population, Grains& grains) const {
  const Grid& distance = aim.distance;
  const glm::ivec2 cells(distance.width(), distance.height());
  population.knock(grains, [&](glm::vec2 position, float chance) -> Kick {
    const glm::ivec2 cell = glm::min(glm::ivec2(position / box * glm::vec2(cells)), cells - 1);
    const float* here = distance.row(cell.y) + cell.x;
    // Deep inside, and where there is no outline, a few hop up.
    if (chance > std::max(1 + *here / kShakenDepth, 0.06F)) return {};
    const glm::vec2 outward(here[1] - here[-1], here[distance.stride()] - here[-distance.stride()]);
    const float vigour = glm::fract(64 * chance);
    return {shake_ * (0.15F + vigour * vigour) * (direction(outward) + glm::vec2(0, 0.5F)),
            0.08F + 0.12F * vigour};
  });
}

void Meddling::act(float seconds, float share, glm::vec2 box, Target& aim, Population& population,
                   Grains& grains) {
  if (shake_ > 0) kick_outline(box, aim, population, grains);
  shake_ = 0;
  const bool was_down = std::exchange(down_, hand_.tool != Hand::Tool::kNone);
  if (!busy()) return;

  const glm::vec2 from = was_down ? at_ : hand_.at;
  at_ = glm::mix(from, hand_.at, share);
  if (std::exchange(blasts_done_, hand_.blasts) != hand_.blasts) blast(population, grains);
  if (hand_.tool == Hand::Tool::kPlough) plough(from, seconds, population, grains);

  const bool luring = hand_.tool == Hand::Tool::kAttract;
  if (luring) lure_.centre = at_;
  lure_.radius = mix(lure_.radius, luring ? kLure * hand_.reach : 0, std::min(kLureRate * seconds, 1.F));
  if (!luring && lure_.radius < 0.05F * kLure * hand_.reach) lure_.radius = 0;
  if (lure_.radius > 0) stamp(lure_.centre, lure_.radius, true, box, aim);
  for (Disc& dent : furrow_) {
    const float worn = dent.age / kFurrowLife;
    stamp(dent.centre, dent.radius * (1 - worn * worn), false, box, aim);
    dent.age += seconds;
  }
  std::erase_if(furrow_, [](const Disc& dent) { return dent.age >= kFurrowLife; });
  aim.distance.mirror_border();
}

}  // namespace sandreel
