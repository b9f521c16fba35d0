#include "population/balancer.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cassert>

namespace sandreel {

namespace {

/// Lists the cells of a row that are short by `threshold` or more, once for each particle that they have room
/// for.
void list_room(const Grid& shortages, int y, float threshold, float shift, float cells_each,
               std::vector<Candidate>& found) {
  const float* shortage = shortages.row(y);
  for (int x = 0, width = shortages.width(); x < width; ++x) {
    if (shortage[x] < threshold) continue;
    const float dither = birth_dither(shift, glm::vec2(x, y), cells_each);
    float room = shortage[x];
    do {
      found.push_back({room - dither, y * width + x});
      room -= cells_each;
    } while (room > kUrgencyThresholds.front() * cells_each);
  }
}

}  // namespace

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
    density.add(life.loose > 0 ? population.records()[tag].anchor : particles.position(candidate.index),
                life.size, leaving ? -1.F : 1.F);
    population.set_leaving(tag, leaving);
  }
}

/// No particle is spawned while one that is leaving could be made active again.
void Balancer::recall(int count, const Target& target, Density& density, Population& population,
                      const Particles& particles) {
  if (population.active_count() == particles.size()) return;
  const std::span<const Life> lives = population.lives();
  parallel_collect(particles.size(), kMinScannedPiece, candidates_,
                   [&](int begin, int end, std::vector<Candidate>& found) {
                     for (int k = begin; k < end; ++k) {
                       if (lives[particles.tag[k]].leaving)
                         found.push_back({-density.excess(target, particles.position(k)), k});
                     }
                   });
  keep_most_urgent(count, candidates_);
  set_leaving(false, density, population, particles);
}

void Balancer::spawn(int count, const GrainScale& scale, Density& density, Population& population,
                     Particles& particles) {
  const Size grid = density.shortage().size();
  const float shift = population.random(population.next_id(), kOrderStream);
  for (const float threshold : kUrgencyThresholds) {
    parallel_collect(grid.height, 1 + kMinScannedPiece / grid.width, candidates_,
                     [&](int bottom, int top, std::vector<Candidate>& found) {
                       for (int y = bottom; y < top; ++y)
                         list_room(density.shortage(), y, threshold, shift, scale.cells_each, found);
                     });
    if (count_of(candidates_) >= count) break;
  }
  keep_most_urgent(count, candidates_);
  for (const Candidate& candidate : candidates_) {
    population.spawn({candidate.index % grid.width, candidate.index / grid.width}, grid, particles);
    density.add(particles.position(particles.size() - 1), population.lives().back().size);
  }
}

}  // namespace sandreel
