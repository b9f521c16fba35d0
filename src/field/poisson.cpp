#include "field/poisson.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace sandreel {
namespace {

constexpr int kSweeps = 2;
}  // namespace

Poisson::Level::Level(Size size)
    : faces{Grid(size), Grid(size), Grid(size)}, source(size), pressure(size), spare(size), residual(size) {}

void Poisson::Level::smooth(int sweeps) {
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    stencils().sweep(faces, source, pressure, spare);
    std::swap(pressure, spare);
  }
}

Poisson::Poisson(Size size) {
  levels_.emplace_back(size);
  while (std::max(size.width, size.height) > kCoarsestSide) {
    size = {(size.width + 1) / 2, (size.height + 1) / 2};
    levels_.emplace_back(size);
  }
}

void Poisson::set_weight(const Grid& weight, float min) {
  assert(weight.size() == source().size() && min > 0);
  stencils().set_faces(weight, min, levels_.front().faces);
  for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
    if (depth > 0) stencils().restrict_faces(levels_[depth - 1].faces, levels_[depth].faces);
    stencils().set_step(levels_[depth].faces);
  }
}

const Grid& Poisson::solve(int cycles) {
  // The first cycle leaves out the finest level, whose detail the others soon find.
  if (levels_.size() > 1) {
    stencils().restrict_sum(levels_[0].source, levels_[1].source);
    cycle(1, true);
    levels_[0].pressure.fill(0);
    correct(0);
  } else {
    cycle(0, true);
  }
  for (int done = 1; done < cycles; ++done) cycle(0, false);
  levels_.front().pressure.mirror_border();
  return levels_.front().pressure;
}

void Poisson::correct(std::size_t depth) {
  levels_[depth + 1].pressure.mirror_border();
  stencils().prolong_add(levels_[depth + 1].pressure, levels_[depth].pressure);
}

void Poisson::cycle(std::size_t top, bool from_zero) {
  const std::size_t coarsest = levels_.size() - 1;
  for (std::size_t depth = top; depth <= coarsest; ++depth) {
    Level& level = levels_[depth];
    if (from_zero || depth > top) stencils().first_sweep(level.faces, level.source, level.pressure);
    level.smooth(depth == coarsest ? kCoarsestSweeps : kSweeps - 1);
    if (depth == coarsest) break;
    stencils().residual(level.faces, level.source, level.pressure, level.residual);
    stencils().restrict_sum(level.residual, levels_[depth + 1].source);
  }
  for (std::size_t depth = coarsest; depth > top; --depth) {
    correct(depth - 1);
    levels_[depth - 1].smooth(kSweeps);
  }
}

}  // namespace sandreel
