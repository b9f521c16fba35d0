#include "field/pyramid.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "field/stencils.hpp"

namespace sandreel {

int Pyramid::level_for(float sigma) { return std::max(round_to_int(std::log2(sigma / kFirstBlur)), 0); }

void Pyramid::build(Grid& source, int levels) {
  const Stencils& run = stencils();
  levels_.resize(levels);
  spares_.resize(levels);
  Size size = source.size();
  for (int level = 0; level < levels; ++level, size = {(size.width + 1) / 2, (size.height + 1) / 2}) {
    if (levels_[level].size() != size) levels_[level] = spares_[level] = Grid(size);
    Grid& sharp = level == 0 ? source : spares_[level];
    if (level > 0) {
      run.restrict_sum(levels_[level - 1], sharp);
      run.combine(sharp, 0.25F, sharp, 0, sharp);
    }
    sharp.mirror_border();
    run.blur(sharp, levels_[level]);
    levels_[level].mirror_border();
  }
}

void Pyramid::sum(std::span<const float> weights, Grid& result) {
  assert(!weights.empty() && weights.size() <= levels_.size());
  if (result.size() != levels_[0].size()) result = levels_[0];
  for (int level = count_of(weights) - 1; level >= 0; --level) {
    Grid& partial = level == 0 ? result : spares_[level];
    stencils().combine(levels_[level], weights[level], levels_[level], 0, partial);
    if (level + 1 < count_of(weights)) stencils().prolong_add(spares_[level + 1], partial);
    partial.mirror_border();
  }
}

void Pyramid::blurred(int level, Grid& result) {
  std::vector<float> weights(level + 1);
  weights.back() = 1;
  sum(weights, result);
}

}  // namespace sandreel
