#include "draw/overlay.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "params/colours.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr glm::vec3 kCountColour(0.35F, 1, 0.55F);
constexpr glm::vec3 kPointerColour(0.25F, 0.6F, 1);

// Each digit is one line through the points of a grid of 2 by 3, which are numbered by row from the top.
constexpr std::array<std::string_view, 10> kDigits{"01540",  "15",     "013245", "0132354", "02315",
                                                   "102354", "104532", "015",    "2015423", "320154"};

/// A cone whose point is at `head`, if it flares.
void add_line(glm::vec2 tail, glm::vec2 head, float radius, float flare, glm::vec3 colour, Batch& batch) {
  const float length = std::max(glm::distance(tail, head), 1e-3F);
  batch.flat.push_back({colour,
                        brightest(colour),
                        batch.style.disc_light,
                        radius,
                        head,
                        (head - tail) / length,
                        {length, flare},
                        1,
                        kDashShape});
}

void add_number(int number, glm::vec2 corner, float cell, Batch& batch) {
  const float unit = 0.14F * cell;
  for (const char digit : std::to_string(number)) {
    const std::string_view line = kDigits.at(digit - '0');
    const auto point = [&](std::size_t k) {
      return corner + unit * glm::vec2((line[k] - '0') % 2, (line[k] - '0') / 2);
    };
    for (std::size_t k = 1; k < line.size(); ++k)
      add_line(point(k - 1), point(k), std::max(0.022F * cell, 0.4F), 0, kCountColour, batch);
    corner.x += 1.7F * unit;
  }
}

void add_strokes(const Snapshot& snapshot, const Framing& framing, Batch& batch) {
  const float pen = std::max(to_float(batch.size.height) / 720, 0.8F);
  for (const Stroke& stroke : snapshot.strokes) {
    const glm::vec2 head = framing.to_pixels(stroke.to, snapshot.aspect);
    const glm::vec2 tail = framing.to_pixels(stroke.from, snapshot.aspect);
    const float radius = pen * stroke.weight / 2;
    // An arrow must widen gently to be drawn right.
    const float flare = std::min(radius / std::max(glm::distance(tail, head), 1e-3F), 0.3F);
    add_line(tail, head, stroke.arrow ? 0 : radius, stroke.arrow ? flare : 0, unpack(stroke.colour), batch);
  }
}

/// Steel, in front of all the sand. On a lightbox it takes away the light.
void add_ball(const DroppedBall& ball, const Scene& scene, Batch& batch) {
  constexpr glm::vec3 kSteel(0.3F, 0.33F, 0.38F);
  constexpr glm::vec3 kFlatSteel(0.9F, 0.93F, 1);
  const Style& style = batch.style;
  const glm::vec2 centre = scene.framing.to_pixels(
      glm::mix(ball.start_position, ball.position, scene.progress), scene.snapshot.aspect);
  Sprite sprite{
      kFlatSteel, 1,         {-0.3F, -0.42F, 0.42F}, ball.radius * scene.framing.extent.y, centre, {1, 0}, {},
      1,          kDiscShape};
  if (style.lit == 0) return batch.flat.push_back(sprite);
  sprite.colour = style.lightbox != 0 ? glm::vec3(0.97F) : graded(kSteel, style.grade);
  sprite.sun = {style.sun.x, -style.sun.y, style.sun.z};
  sprite.shape = style.lightbox != 0 ? kStreakShape : kBallShape;
  batch.lit.push_back({{sprite}, {SpriteGroup::kDepths - 1}});
}

}  // namespace

void add_overlays(const Scene& scene, Batch& batch) {
  const Snapshot& snapshot = scene.snapshot;
  const Framing& framing = scene.framing;
  if (snapshot.stats.ball) add_ball(*snapshot.stats.ball, scene, batch);
  add_strokes(snapshot, framing, batch);
  const float cell = framing.extent.y / to_float(std::max(snapshot.overlay.size.height, 1));
  for (const Overlay::Cell& each : snapshot.overlay.cells) {
    const glm::vec2 centre = framing.to_pixels(each.centre, snapshot.aspect);
    if (each.boids > 0) add_number(each.boids, centre - 0.42F * cell, cell, batch);
    if (glm::length(each.direction) < 0.05F) continue;
    const glm::vec2 middle = centre + 0.12F * cell;
    const glm::vec2 half = 0.225F * cell * glm::vec2(each.direction.x, -each.direction.y);
    add_line(middle - half, middle + half, 0, 0.17F, kPointerColour, batch);
  }
}

}  // namespace sandreel
