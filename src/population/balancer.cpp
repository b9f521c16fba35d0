#include "population/balancer.hpp"

#include <cassert>
#include <vector>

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

void set_leaving(const std::vector<Candidate>& candidates, bool leaving, Density& density,
                 Population& population, const Particles& particles) {
  for (const Candidate& candidate : candidates) {
    const int tag = particles.tag[candidate.index];
    const Life& life = population.lives()[tag];
    density.add(life.loose > 0 ? population.records()[tag].anchor : particles.position(candidate.index),
                life.size, leaving ? -1.F : 1.F);
    population.set_leaving(tag, leaving);
  }
}

void recall(int count, const Target& target, Density& density, Population& population,
            const Particles& particles) {
  if (population.active_count() == particles.size()) return;
  const std::span<const Life> lives = population.lives();
  std::vector<Candidate> candidates;
  parallel_collect(particles.size(), kMinScannedPiece, candidates,
                   [&](int begin, int end, std::vector<Candidate>& found) {
                     for (int k = begin; k < end; ++k) {
                       if (lives[particles.tag[k]].leaving)
                         found.push_back({-density.excess(target, particles.position(k)), k});
                     }
                   });
  keep_most_urgent(count, candidates);
  set_leaving(candidates, false, density, population, particles);
}

void spawn(int count, Density& density, Population& population, Particles& particles) {
  const Size grid = density.shortage().size();
  const float shift = population.random(population.next_id(), kOrderStream);
  std::vector<Candidate> candidates;
  for (const float threshold : kUrgencyThresholds) {
    parallel_collect(grid.height, 1 + kMinScannedPiece / grid.width, candidates,
                     [&](int bottom, int top, std::vector<Candidate>& found) {
                       for (int y = bottom; y < top; ++y)
                         list_room(density.shortage(), y, threshold, shift, density.scale().cells_each,
                                   found);
                     });
    if (count_of(candidates) >= count) break;
  }
  keep_most_urgent(count, candidates);
  for (const Candidate& candidate : candidates) {
    population.spawn({candidate.index % grid.width, candidate.index / grid.width}, grid, particles);
    density.add(particles.position(particles.size() - 1), population.lives().back().size);
  }
}

}  // namespace

void balance(int wanted, const Target& target, Density& density, Population& population,
             Particles& particles) {
  assert(wanted >= 0);
  density.measure(population, particles);
  const auto missing = [&] { return wanted - population.active_count(); };
  if (missing() == 0) return;
  density.measure_shortage(target);
  if (missing() < 0) {
    std::vector<Candidate> surplus;
    density.pick_surplus(-missing(), target, population, particles, surplus);
    set_leaving(surplus, true, density, population, particles);
  } else {
    // No particle is spawned while one that is leaving could be made active again.
    recall(missing(), target, density, population, particles);
    if (missing() > 0) spawn(missing(), density, population, particles);
  }
  assert(missing() >= 0);  // the grid may have too few cells to spawn all at once
  density.fold_border();
}

}  // namespace sandreel
