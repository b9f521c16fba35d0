#include "population/balancer.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cassert>
#include <functional>
#include <limits>

#include "field/stencils.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {

constexpr int kMinMeasuredPiece = 4096;
constexpr float kExcessPerHeight = 30;

// Only candidates that are clearly urgent are ranked, unless there are too few of them.
constexpr std::array kUrgencyThresholds{0.3F, std::numeric_limits<float>::lowest()};

}  // namespace

void Balancer::balance(int wanted, const Target& target, const GrainScale& scale, Population& population,
                       Particles& particles) {
  assert(wanted >= 0);
  scale_ = scale;
  measure_density(target.cover.size(), population, particles);
  const auto missing = [&] { return wanted - population.active_count(); };
  if (missing() == 0) return;
  measure_shortage(target);
  if (missing() < 0) {
    release(-missing(), target, population, particles);
  } else {
    recall(missing(), target, population, particles);
    if (missing() > 0) spawn(missing(), population, particles);
  }
  assert(missing() >= 0);  // the grid may have too few cells to spawn all at once
  density_.fold_border();
}

void Balancer::measure_density(Size grid, const Population& population, const Particles& particles) {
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
      if (life.loose > 0) add_density(life.anchor, scale_.cells(life.size));
    }
  }
  density_.fold_border();
}

void Balancer::measure_shortage(const Target& target) {
  stencils().combine(target.cover, 1, density_, -1, spare_grid_);
  spare_grid_.mirror_border();
  stencils().blur(spare_grid_, shortage_);
  shortage_.mirror_border();
}

void Balancer::add_density(glm::vec2 position, float amount) {
  splat({&position.x, 1}, {&position.y, 1}, {&amount, 1}, box_, density_);
}

/// How well a particle at this place can be spared: by the surplus there, and its distance from the shape.
float Balancer::excess(const Target& target, glm::vec2 position) const {
  return kExcessPerHeight * std::max(target.distance.sample(position, box_), 0.F) -
         shortage_.sample(position, box_);
}

void Balancer::keep_most_urgent(int count) {
  if (count >= count_of(candidates_)) return;
  std::ranges::nth_element(candidates_, candidates_.begin() + count, std::greater{}, &Candidate::urgency);
  candidates_.resize(count);
}

/// For all the candidates.
void Balancer::set_leaving(bool leaving, Population& population, const Particles& particles) {
  for (const Candidate& candidate : candidates_) {
    const int tag = particles.tag[candidate.index];
    const Life& life = population.lives()[tag];
    add_density(life.loose > 0 ? life.anchor : particles.position(candidate.index),
                (leaving ? -1.F : 1.F) * scale_.cells(life.size));
    population.set_leaving(tag, leaving);
  }
}

/// No particle is spawned while one that is leaving could be made active again.
void Balancer::recall(int count, const Target& target, Population& population, const Particles& particles) {
  if (population.active_count() == particles.size()) return;
  const std::span<const Life> lives = population.lives();
  candidates_.clear();
  for (int k = 0; k < particles.size(); ++k) {
    if (lives[particles.tag[k]].leaving) candidates_.push_back({-excess(target, particles.position(k)), k});
  }
  keep_most_urgent(count);
  set_leaving(false, population, particles);
}

void Balancer::spawn(int count, Population& population, Particles& particles) {
  const Size grid = shortage_.size();
  const float shift = population.random(population.next_id(), Population::kOrder);
  const float cells_each = scale_.cells_each;
  const float dither_depth = 0.7F * std::min(cells_each, 1.F);  // less than one particle adds
  for (const float threshold : kUrgencyThresholds) {
    candidates_.clear();
    for (int y = 0; y < grid.height; ++y) {
      const float* shortage = shortage_.row(y);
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
  keep_most_urgent(count);
  for (const Candidate& candidate : candidates_) {
    population.spawn({candidate.index % grid.width, candidate.index / grid.width}, grid, particles);
    add_density(particles.position(particles.size() - 1), scale_.cells(population.lives().back().size));
  }
}

void Balancer::release(int count, const Target& target, Population& population, const Particles& particles) {
  const std::span<const Life> lives = population.lives();
  for (const float threshold : kUrgencyThresholds) {
    candidates_.clear();
    for (int k = 0; k < particles.size(); ++k) {
      const float urgency = excess(target, particles.position(k));
      if (urgency < threshold) continue;
      // A random term frays the edge of what is released, which would otherwise be a clean contour.
      const Life& life = lives[particles.tag[k]];
      if (!life.leaving) candidates_.push_back({urgency + hash_unit(life.id, Population::kOrder), k});
    }
    if (count_of(candidates_) >= count) break;
  }
  keep_most_urgent(count);
  set_leaving(true, population, particles);
}

}  // namespace sandreel
