#include "population/density.hpp"

#include <algorithm>
#include <functional>

#include "field/stencils.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {

constexpr int kMinMeasuredPiece = 4096;
constexpr float kExcessPerHeight = 30;

void splat_one(glm::vec2 position, float amount, glm::vec2 box, Grid& grid) {
  splat({&position.x, 1}, {&position.y, 1}, {&amount, 1}, box, grid);
}

}  // namespace

void keep_most_urgent(int count, std::vector<Candidate>& candidates) {
  if (count >= count_of(candidates)) return;
  std::ranges::nth_element(candidates, candidates.begin() + count, std::greater{}, &Candidate::urgency);
  candidates.resize(count);
}

void Density::measure(Size grid, const GrainScale& scale, const Population& population,
                      const Particles& particles) {
  scale_ = scale;
  if (density_.size() != grid) density_ = shortage_ = spare_grid_ = Grid(grid);
  const std::span<const Life> lives = population.lives();
  amounts_.resize(particles.size());
  parallel_for(particles.size(), kMinMeasuredPiece, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) {
      const Life& life = lives[particles.tag[k]];
      amounts_[k] = life.leaving || life.loose > 0 ? 0 : scale_.cells(life.size);
    }
  });
  density_.fill(0);
  splat(particles.x.values(), particles.y.values(), amounts_, box_, density_);
  if (population.ever_kicked()) {
    for (const Life& life : lives) {
      if (life.loose > 0) add(life.anchor, life.size);
    }
  }
  density_.fold_border();
}

void Density::measure_shortage(const Target& target) {
  stencils().combine(target.cover, 1, density_, -1, spare_grid_);
  spare_grid_.mirror_border();
  stencils().blur(spare_grid_, shortage_);
  shortage_.mirror_border();
}

void Density::add(glm::vec2 position, float size, float sign) {
  splat_one(position, sign * scale_.cells(size), box_, density_);
}

void Density::supply(glm::vec2 position, float size) {
  splat_one(position, -scale_.cells(size), box_, shortage_);
}

float Density::excess(const Target& target, glm::vec2 position) const {
  return kExcessPerHeight * std::max(target.distance.sample(position, box_), 0.F) -
         shortage_.sample(position, box_);
}

void Density::pick_surplus(int count, const Target& target, const Population& population,
                           const Particles& particles, std::vector<Candidate>& picked) const {
  const std::span<const Life> lives = population.lives();
  for (const float threshold : kUrgencyThresholds) {
    picked.clear();
    for (int k = 0; k < particles.size(); ++k) {
      const float urgency = excess(target, particles.position(k));
      if (urgency < threshold) continue;
      // A random term frays the edge of what is released, which would otherwise be a clean contour.
      const Life& life = lives[particles.tag[k]];
      if (!life.leaving) picked.push_back({urgency + hash_unit(life.id, Population::kOrder), k});
    }
    if (count_of(picked) >= count) break;
  }
  keep_most_urgent(count, picked);
}

}  // namespace sandreel
