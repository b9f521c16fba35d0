#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "draw/sprites.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr glm::vec3 kCountColour(0.35F, 1, 0.55F);
constexpr glm::vec3 kPointerColour(0.25F, 0.6F, 1);

// Each digit is one line through the points of a grid of 2 by 3, which are numbered by row from the top.
constexpr std::array<std::string_view, 10> kDigits{"01540",  "15",     "013245", "0132354", "02315",
                                                   "102354", "104532", "015",    "2015423", "320154"};

void add_number(int number, glm::vec2 corner, float cell, std::vector<Sprite>& sprites) {
  const float unit = 0.14F * cell;
  for (const char digit : std::to_string(number)) {
    const std::string_view line = kDigits.at(digit - '0');
    const auto point = [&](std::size_t k) {
      return corner + unit * glm::vec2((line[k] - '0') % 2, (line[k] - '0') / 2);
    };
    for (std::size_t k = 1; k < line.size(); ++k) {
      const glm::vec2 stroke = point(k) - point(k - 1);
      sprites.push_back({point(k), glm::normalize(stroke), glm::length(stroke), std::max(0.022F * cell, 0.4F),
                         kCountColour});
    }
    corner.x += 1.7F * unit;
  }
}

void add_strokes(const Snapshot& snapshot, const Framing& framing, SpriteBatch& batch) {
  const float pen = std::max(to_float(batch.size.height) / 720, 0.8F);
  for (const Stroke& stroke : snapshot.strokes) {
    const glm::vec2 head = framing.to_pixels(stroke.to, snapshot.aspect);
    const glm::vec2 direction = head - framing.to_pixels(stroke.from, snapshot.aspect);
    const float length = std::max(glm::length(direction), 1e-3F);
    const float radius = pen * stroke.weight / 2;
    // An arrow is a cone, which must widen gently to be drawn right.
    batch.sprites.push_back({head, direction / length, length, stroke.arrow ? 0 : radius,
                             unpack(stroke.colour), stroke.arrow ? std::min(radius / length, 0.3F) : 0});
  }
}

}  // namespace

void add_overlays(const Snapshot& snapshot, const Framing& framing, SpriteBatch& batch) {
  if (snapshot.overlay.cells.empty() && !snapshot.annotated) return;
  // The brightest colour wins, so the particles are dimmed to make the strokes readable.
  for (Sprite& sprite : batch.sprites) sprite.colour *= 0.4F;
  add_strokes(snapshot, framing, batch);
  const float cell = framing.extent.y / to_float(std::max(snapshot.overlay.size.height, 1));
  for (const Overlay::Cell& each : snapshot.overlay.cells) {
    const glm::vec2 centre = framing.to_pixels(each.centre, snapshot.aspect);
    if (each.boids > 0) add_number(each.boids, centre - 0.42F * cell, cell, batch.sprites);
    const float strength = glm::length(each.direction);
    if (strength < 0.05F) continue;
    const glm::vec2 heading = glm::vec2(each.direction.x, -each.direction.y) / strength;
    const float length = 0.45F * cell * strength;
    batch.sprites.push_back(
        {centre + 0.12F * cell + heading * (length / 2), heading, length, 0, kPointerColour, 0.17F});
  }
}

}  // namespace sandreel
