#include "boids/cell_guide.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cassert>
#include <queue>

#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr float kLitFraction = 0.25F;  // of a cell, that must be white

// Straight steps come first, so that of two lit cells equally many steps away the nearer one wins.
constexpr std::array<glm::ivec2, 8> kSteps{
    {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}}};

glm::vec2 unit(glm::vec2 direction) { return direction / std::max(glm::length(direction), 1e-9F); }

}  // namespace

Size cells_in(float aspect, float cell_size) {
  return {std::max(round_to_int(aspect / cell_size), 1), std::max(round_to_int(1 / cell_size), 1)};
}

bool CellGuide::inside(glm::ivec2 place) const {
  return place.x >= 0 && place.y >= 0 && place.x < size_.width && place.y < size_.height;
}

glm::ivec2 CellGuide::place_of(glm::vec2 at) const {
  return glm::min(glm::ivec2(at / side_), glm::ivec2(size_.width, size_.height) - 1);
}

void CellGuide::lay_out(glm::vec2 box, float cell_size) {
  assert(cell_size > 0);
  size_ = cells_in(box.x / box.y, cell_size / box.y);
  side_ = box / glm::vec2(size_.width, size_.height);
  cells_.assign(size_.area(), {});
}

std::optional<glm::vec2> CellGuide::white_centre(const Grid& cover, glm::ivec2 place) const {
  float white = 0;
  glm::vec2 moment(0);
  for (int y = 0; y < kDetail; ++y) {
    for (int x = 0; x < kDetail; ++x) {
      const float fraction = cover.row(place.y * kDetail + y)[place.x * kDetail + x];
      white += fraction;
      moment += fraction * (glm::vec2(x, y) + 0.5F);
    }
  }
  if (white < kLitFraction * kDetail * kDetail) return std::nullopt;
  return (glm::vec2(place) + moment / (white * kDetail)) * side_;
}

void CellGuide::light(const Grid& cover, const Physics& physics) {
  assert(cover.width() == size_.width * kDetail && cover.height() == size_.height * kDetail);
  limit_ = physics.cell_limit;
  rings_ = physics.search_rings;
  for (int y = 0; y < size_.height; ++y) {
    for (int x = 0; x < size_.width; ++x) {
      const std::optional<glm::vec2> white = white_centre(cover, {x, y});
      if (white) cell({x, y}).target = physics.cell_targets ? *white : centre({x, y});
    }
  }
  if (physics.flow_field) spread_flow();
}

/// A breadth-first search from all the lit cells at once, which carries each one's target along.
void CellGuide::spread_flow() {
  struct Front {
    glm::ivec2 place;
    glm::vec2 target;
  };
  std::queue<Front> fronts;
  for (int y = 0; y < size_.height; ++y) {
    for (int x = 0; x < size_.width; ++x) {
      if (const auto& target = cell({x, y}).target) fronts.push({{x, y}, *target});
    }
  }
  for (; !fronts.empty(); fronts.pop()) {
    for (const glm::ivec2 step : kSteps) {
      const Front next{fronts.front().place + step, fronts.front().target};
      if (!inside(next.place) || cell(next.place).target || cell(next.place).flow != glm::vec2(0)) continue;
      cell(next.place).flow = unit(next.target - centre(next.place));
      fronts.push(next);
    }
  }
}

/// The nearest target with room, in the first ring of cells that has one.
std::optional<glm::vec2> CellGuide::room_near(glm::vec2 at) const {
  const glm::ivec2 home = place_of(at);
  std::optional<glm::vec2> best;
  for (int ring = 1; ring <= rings_ && !best; ++ring) {
    for (int y = -ring; y <= ring; ++y) {
      for (int x = -ring; x <= ring; x += std::abs(y) == ring ? 1 : 2 * ring) {
        if (!inside(home + glm::ivec2(x, y))) continue;
        const Cell& other = cell(home + glm::ivec2(x, y));
        if (!other.target || other.boids >= limit_) continue;
        if (!best || glm::distance(at, *other.target) < glm::distance(at, *best)) best = other.target;
      }
    }
  }
  return best;
}

glm::vec2 CellGuide::direction(glm::vec2 at) const {
  const Cell& here = cell(place_of(at));
  if (const auto room = here.boids > limit_ ? room_near(at) : std::nullopt) return unit(*room - at);
  return here.target ? unit(*here.target - at) : here.flow;
}

}  // namespace sandreel
