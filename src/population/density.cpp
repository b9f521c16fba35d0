#include "population/density.hpp"

#include <algorithm>
#include <functional>

#include "field/splat.hpp"
#include "field/stencils.hpp"
#include "support/parallel.hpp"

namespace sandreel {

void keep_most_urgent(int count, std::vector<Candidate>& candidates) {
  if (count >= count_of(candidates)) return;
  std::ranges::nth_element(candidates, candidates.begin() + count, std::greater{}, &Candidate::urgency);
  candidates.resize(count);
}

void Density::set_scale(Size grid, const GrainScale& scale) {
  scale_ = scale;
  if (density_.size() != grid) density_ = shortage_ = Grid(grid);
}

void Density::measure(const Population& population, const Particles& particles) {
  const std::span<const Life> lives = population.lives();
  amounts_.resize(particles.size());
  const auto weigh = [lives, scale = scale_, amounts = amounts_.data()](int k, int tag) {
    const Life& life = lives[tag];
    amounts[k] = scale.cells(life.size) * to_float(!life.leaving) * to_float(life.loose == 0);
  };
  parallel_for(particles.size(), kMinScannedPiece,
               [&](int begin, int end) { each_tagged(particles, begin, end, weigh, lives.data()); });
  density_.fill(0);
  splat(particles.x.values(), particles.y.values(), amounts_, box_, density_);
  if (population.ever_kicked()) {
    for (int tag = 0; tag < count_of(lives); ++tag) {
      if (lives[tag].loose > 0) add(population.records()[tag].anchor, lives[tag].size);
    }
  }
  density_.fold_border();
}

void Density::measure_shortage(const Target& target) {
  stencils().blur_mix(target.cover, 1, density_, -1, shortage_);
  shortage_.mirror_border();
}

void Density::add(glm::vec2 position, float size, float sign) {
  splat(position, sign * scale_.cells(size), box_, density_);
}

void Density::supply(glm::vec2 position, float size) {
  splat(position, -scale_.cells(size), box_, shortage_);
}

float Density::excess(const Target& target, glm::vec2 position) const {
  return excess_of(target.distance.sample(position, box_), shortage_.sample(position, box_));
}

void Density::pick_surplus(int count, const Target& target, const Population& population,
                           const Particles& particles, std::vector<Candidate>& picked) const {
  const std::span<const Life> lives = population.lives();
  for (const float threshold : kUrgencyThresholds) {
    parallel_collect(
        particles.size(), kMinScannedPiece, picked, [&](int begin, int end, std::vector<Candidate>& found) {
          const GridSampler distance(target.distance, box_);
          const GridSampler shortage(shortage_, box_);
          for (int k = begin; k < end; ++k) {
            const std::ptrdiff_t cell = distance.cell_at(particles.position(k));
            const float urgency = excess_of(distance[cell], shortage[cell]);
            if (urgency < threshold || lives[particles.tag[k]].leaving) continue;
            // A random term frays the edge of what is released, which would otherwise be a clean contour.
            found.push_back(
                {urgency + hash_unit(population.records()[particles.tag[k]].id, kOrderStream), k});
          }
        });
    if (count_of(picked) >= count) break;
  }
  keep_most_urgent(count, picked);
}

}  // namespace sandreel
