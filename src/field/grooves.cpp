#include "field/grooves.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>

#include "field/stencils.hpp"

namespace sandreel {

Grooves::Grooves(Size grid, glm::vec2 box)
    : box_(box),
      finger_(grid),
      streaks_(grid),
      combed_({(grid.width + 1) / 2, (grid.height + 1) / 2}),
      noise_(combed_),
      moved_x_(combed_),
      moved_y_(combed_) {
  each_cell(noise_.size(), [this](int x, int y) { noise_.row(y)[x] = 2 * hash_unit(x, y) - 1; });
}

void Grooves::note_motion(const VectorField& field, float scale, float seconds) {
  assert(field.size() == size());
  for (int y = 0; y < combed_.height(); ++y) {
    for (std::ptrdiff_t x = 0; x < combed_.width(); ++x) {
      const glm::vec2 move = field.at(2 * x, 2 * y) * (scale * seconds);
      moved_x_.row(y)[x] += move.x;
      moved_y_.row(y)[x] += move.y;
    }
  }
}

void Grooves::comb(float seconds) {
  for (Grid* moved : {&moved_x_, &moved_y_}) {
    pyramid_.build(*moved, 3);
    pyramid_.blurred(2, *moved);
  }
  const float kept = std::exp(-seconds / kStreakSeconds);
  const glm::vec2 last(combed_.width() - 1, combed_.height() - 1);
  each_cell(combed_.size(), [&](int x, int y) {
    float& height = combed_.row(y)[x];
    height = after_comb(faded(height, kept), {x, y}, last, {moved_x_.row(y)[x], moved_y_.row(y)[x]}, seconds);
  });
  moved_x_.fill(0);
  moved_y_.fill(0);
  combed_.mirror_border();
}

float Grooves::finger_kept(float seconds, float finger_seconds) {
  constexpr float kFadings = 3;  // e-foldings in that time
  return finger_seconds > 0 ? std::exp(-kFadings * seconds / finger_seconds) : 0;
}

CellWindow Grooves::cells_under(glm::vec2 centre, float radius, glm::vec2 box, Size grid) {
  return cells_near(centre, radius * (1 + kRidgeWidth), box, grid);
}

void Grooves::age(float seconds, float depth, float finger_seconds) {
  const float kept = finger_kept(seconds, finger_seconds);
  for (int y = 0; y < finger_.height(); ++y) {
    std::transform(finger_.row(y), finger_.row(y) + finger_.width(), finger_.row(y),
                   [kept, this](float height) { return faded(height, kept); });
  }
  streaks_.fill(0);
  if (depth == 0) return;
  comb(seconds);
  stencils().prolong_add(combed_, streaks_);
  stencils().combine(streaks_, depth, streaks_, 0, streaks_);
}

void Grooves::draw(glm::vec2 centre, float radius) {
  const glm::vec2 side = box_ / glm::vec2(finger_.width(), finger_.height());
  const CellWindow window = cells_under(centre, radius, box_, size());
  each_cell(window.size, [&](int x, int y) {
    const glm::ivec2 cell = window.first + glm::ivec2(x, y);
    float& height = finger_.row(cell.y)[cell.x];
    height = after_finger(height, glm::distance((glm::vec2(cell) + 0.5F) * side, centre) / radius - 1);
  });
}

void Grooves::apply(Grid& cover) const {
  assert(cover.size() == size());
  for (int y = 0; y < cover.height(); ++y) {
    const float* finger = finger_.row(y);
    const float* streak = streaks_.row(y);
    float* density = cover.row(y);
    for (int x = 0, width = cover.width(); x < width; ++x) density[x] *= cover_gain(finger[x], streak[x]);
  }
}

}  // namespace sandreel
