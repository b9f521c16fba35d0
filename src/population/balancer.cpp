#include "population/balancer.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cassert>

namespace sandreel {

void Balancer::balance(int wanted, const Target& target, const GrainScale& scale, Density& density,
                       Population& population, Particles& particles) {
  assert(wanted >= 0);
  density.measure(target.cover.size(), scale, population, particles);
  const auto missing = [&] { return wanted - population.active_count(); };
  if (missing() == 0) return;
  density.measure_shortage(target);
  if (missing() < 0) {
    density.pick_surplus(-missing(), target, population, particles, candidates_);
    set_leaving(true, density, population, particles);
  } else {
    recall(missing(), target, density, population, particles);
    if (missing() > 0) spawn(missing(), scale, density, population, particles);
  }
  assert(missing() >= 0);  // the grid may have too few cells to spawn all at once
  density.fold_border();
}

/// For all the candidates.
void Balancer::set_leaving(bool leaving, Density& density, Population& population,
                           const Particles& particles) {
  for (const Candidate& candidate : candidates_) {
    const int tag = particles.tag[candidate.index];
    const Life& life = population.lives()[tag];
    density.add(life.loose > 0 ? life.anchor : particles.position(candidate.index), life.size,
                leaving ? -1.F : 1.F);
    population.set_leaving(tag, leaving);
  }
}

/// No particle is spawned while one that is leaving could be made active again.
void Balancer::recall(int count, const Target& target, Density& density, Population& population,
                      const Particles& particles) {
  if (population.active_count() == particles.size()) return;
  const std::span<const Life> lives = population.lives();
  candidates_.clear();
  for (int k = 0; k < particles.size(); ++k) {
    if (lives[particles.tag[k]].leaving)
      candidates_.push_back({-density.excess(target, particles.position(k)), k});
  }
  keep_most_urgent(count, candidates_);
  set_leaving(false, density, population, particles);
}

void Balancer::spawn(int count, const GrainScale& scale, Density& density, Population& population,
                     Particles& particles) {
  const Size grid = density.shortage().size();
  const float shift = population.random(population.next_id(), Population::kOrder);
  const float cells_each = scale.cells_each;
  const float dither_depth = 0.7F * std::min(cells_each, 1.F);  // less than one particle adds
  for (const float threshold : kUrgencyThresholds) {
    candidates_.clear();
    for (int y = 0; y < grid.height; ++y) {
      const float* shortage = density.shortage().row(y);
      for (int x = 0; x < grid.width; ++x) {
        if (shortage[x] < threshold) continue;
        // A low-discrepancy dither spreads the births evenly among cells that are equally short.
        const float dither = glm::fract(shift + 0.7548777F * to_float(x) + 0.5698403F * to_float(y));
        // A cell that has room for several is listed once for each.
        float room = shortage[x];
        do {
          candidates_.push_back({room - dither_depth * dither, y * grid.width + x});
          room -= cells_each;
        } while (room > kUrgencyThresholds.front() * cells_each);
      }
    }
    if (count_of(candidates_) >= count) break;
  }
  keep_most_urgent(count, candidates_);
  for (const Candidate& candidate : candidates_) {
    population.spawn({candidate.index % grid.width, candidate.index / grid.width}, grid, particles);
    density.add(particles.position(particles.size() - 1), population.lives().back().size);
  }
}

}  // namespace sandreel
