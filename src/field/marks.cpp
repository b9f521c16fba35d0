#include "field/marks.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>

#include "field/rules.hpp"
#include "field/stencils.hpp"

namespace sandreel {

Marks::Marks(Size grid, glm::vec2 box)
    : box_(box),
      finger_(grid),
      streaks_(grid),
      combed_({(grid.width + 1) / 2, (grid.height + 1) / 2}),
      noise_(combed_),
      moved_x_(combed_),
      moved_y_(combed_) {
  for (int y = 0; y < noise_.height(); ++y) {
    for (int x = 0; x < noise_.width(); ++x) noise_.row(y)[x] = 2 * hash_unit(x, y) - 1;
  }
  noise_.mirror_border();
}

void Marks::note_motion(const VectorField& field, float scale, float seconds) {
  assert(field.size() == size());
  for (int y = 0; y < combed_.height(); ++y) {
    for (std::ptrdiff_t x = 0; x < combed_.width(); ++x) {
      const glm::vec2 move = field.at(2 * x, 2 * y) * (scale * seconds);
      moved_x_.row(y)[x] += move.x;
      moved_y_.row(y)[x] += move.y;
    }
  }
}

/// Noise that is averaged along the motion is a set of streaks in that direction.
void Marks::comb(float seconds) {
  for (Grid* moved : {&moved_x_, &moved_y_}) {
    pyramid_.build(*moved, 3);
    pyramid_.blurred(2, *moved);
  }
  const float kept = std::exp(-seconds / kStreakSeconds);
  const glm::vec2 last(combed_.width() - 1, combed_.height() - 1);
  for (int y = 0; y < combed_.height(); ++y) {
    for (int x = 0; x < combed_.width(); ++x) {
      float& depth = combed_.row(y)[x];
      depth = std::abs(depth) > 1e-3F ? depth * kept : 0;
      const glm::vec2 moved(moved_x_.row(y)[x], moved_y_.row(y)[x]);
      const float distance = glm::length(moved);
      if (distance <= kLeastSpeed * seconds) continue;
      float sum = 0;
      for (int tooth = -kCombTeeth; tooth <= kCombTeeth; ++tooth) {
        const glm::ivec2 cell(
            glm::clamp(glm::vec2(x, y) + moved * (kToothSpacing * to_float(tooth) / distance) + 0.5F,
                       glm::vec2(0), last));
        sum += noise_.row(cell.y)[cell.x];
      }
      depth = mix(depth, sum / std::sqrt(2.F * kCombTeeth / 3),
                  std::min((distance - kLeastSpeed * seconds) / kCombingDistance, 1.F));
    }
  }
  moved_x_.fill(0);
  moved_y_.fill(0);
  combed_.mirror_border();
}

void Marks::age(float seconds, float depth, float finger_seconds) {
  const float kept = finger_seconds > 0 ? std::exp(-kFingerFadings * seconds / finger_seconds) : 0;
  for (int y = 0; y < finger_.height(); ++y) {
    std::transform(finger_.row(y), finger_.row(y) + finger_.width(), finger_.row(y),
                   [kept](float mark) { return std::abs(mark) > 1e-3F ? mark * kept : 0; });
  }
  streaks_.fill(0);
  if (depth == 0) return;
  comb(seconds);
  stencils().prolong_add(combed_, streaks_);
  stencils().combine(streaks_, depth, streaks_, 0, streaks_);
}

void Marks::draw(glm::vec2 centre, float radius) {
  const glm::vec2 side = box_ / glm::vec2(finger_.width(), finger_.height());
  const CellWindow window = cells_near(centre, radius * (1 + kRidgeWidth), box_, size());
  each_cell(window.size, [&](int x, int y) {
    const glm::ivec2 cell = window.first + glm::ivec2(x, y);
    float& mark = finger_.row(cell.y)[cell.x];
    mark = after_finger(mark, glm::distance((glm::vec2(cell) + 0.5F) * side, centre) / radius - 1);
  });
}

void Marks::apply(Grid& cover) const {
  assert(cover.size() == size());
  for (int y = 0; y < cover.height(); ++y) {
    const float* finger = finger_.row(y);
    const float* streak = streaks_.row(y);
    float* density = cover.row(y);
    for (int x = 0, width = cover.width(); x < width; ++x)
      density[x] *= std::max(1 + finger[x], 0.F) * std::max(1 + streak[x], 0.F);
  }
}

}  // namespace sandreel
