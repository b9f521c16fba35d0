#include "population/population.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>

#include "field/grid.hpp"
#include "support/numeric.hpp"
#include "support/parallel.hpp"
#include "support/wide_vectors.hpp"

namespace sandreel {
namespace {

constexpr int kMinPiece = 4096;

bool gone(const Life& life) { return life.leaving && life.opacity <= 0; }

}  // namespace

std::span<const int> Population::begin_step(Particles& particles) {
  assert(particles.size() <= count_of(lives_));
  remove_departed(particles);
  spare_lives_.resize(particles.size());
  spare_records_.resize(particles.size());
  old_tags_.resize(particles.size());
  const auto retag = [&](int k, int tag) {
    old_tags_[k] = tag;
    particles.tag[k] = k;
    spare_lives_[k] = lives_[tag];
    spare_records_[k] = records_[tag];
    spare_records_[k].start_at(particles.position(k), particles.radius[k]);
  };
  parallel_for(particles.size(), kMinPiece, [&](int begin, int end) {
    each_tagged(particles, begin, end, retag, lives_.data(), records_.data());
  });
  lives_.swap(spare_lives_);
  records_.swap(spare_records_);
  assert(std::ranges::count(lives_, false, &Life::leaving) == active_);
  return old_tags_;
}

void Population::spawn(glm::ivec2 cell, Size grid, Particles& particles) {
  assert(cell.x >= 0 && cell.x < grid.width && cell.y >= 0 && cell.y < grid.height);
  const glm::vec2 position = birthplace_in_cell(
      cell, {random(next_id_, kAcrossStream), random(next_id_, kUpStream)}, box_, {grid.width, grid.height});
  add(create(position), kNewbornSwell, position, {}, particles);
}

void Population::add(const Identity& identity, float swell, glm::vec2 position, glm::vec2 velocity,
                     Particles& particles) {
  particles.add(position, velocity, 0, count_of(lives_));
  lives_.push_back({identity.size, swell});
  records_.push_back({identity});
  ++active_;
}

Identity Population::newborn(std::uint64_t id, glm::vec2 birthplace) const {
  return {.id = id,
          .size = grain_size(random(id, kSizeStream)),
          .tone = grain_tone(random(id, kToneStream), birthplace),
          .stratum = stratum_of(birthplace),
          .start_position = birthplace,
          .lump = lump_at(birthplace)};
}

Identity Population::identity_of(const Particle& particle) const {
  return {particle.id,       grain_size(random(particle.id, kSizeStream)),
          particle.tone,     particle.stratum,
          particle.position, particle.radius,
          particle.angle,    particle.angle,
          particle.lump,     particle.colour};
}

void Population::restore(const Particle& particle, const GrainScale& scale, Particles& particles) {
  const Identity identity = identity_of(particle);
  add(identity, scale.swell_of(particle.radius, identity.size),
      glm::clamp(particle.position, glm::vec2(0), box_), particle.velocity, particles);
  particles.radius[particles.size() - 1] = particle.radius;
  lives_.back().opacity = particle.opacity;
  lives_.back().age = particle.age;
  if (!is_fading(particle)) return;
  set_leaving(count_of(lives_) - 1, true);
  particles.coupling[particles.size() - 1] = 0;
}

void Population::depart(int tag) {
  set_leaving(tag, true);
  lives_[tag].opacity = 0;
}

void Population::remove_departed(Particles& particles) {
  if (particles.size() == active_) return;
  parallel_collect(particles.size(), kMinPiece, departed_, [&](int begin, int end, std::vector<int>& found) {
    each_tagged(
        particles, begin, end,
        [&](int k, int tag) {
          if (gone(lives_[tag])) found.push_back(k);
        },
        lives_.data());
  });
  particles.erase(departed_);
}

void Population::set_leaving(int tag, bool leaving) {
  Life& life = lives_[tag];
  assert(life.leaving != leaving);
  life.leaving = leaving;
  life.loose = 0;
  active_ += leaving ? -1 : 1;
}

Ageing ageing_for(const Physics& physics, float seconds) {
  const float damping = std::max(physics.damping, 1e-9F);
  return {.seconds = seconds,
          .swelling = 1 - std::exp(-3 * seconds / physics.swell_time),
          .releasing = 1 - std::exp(-seconds / kReleaseSeconds),
          .fading = seconds / physics.fade_time,
          .loose_coupling = std::min(kLooseDrag / damping, kLoosestCoupling),
          .dust_size = physics.dust_size,
          .dust_drag = physics.dust_drag,
          .damping = damping,
          .rippling = physics.pours() && !physics.dyes()
                          ? 1 - std::exp(-seconds * kRippleTurns / kRippleSeconds)
                          : 0};
}

void Population::ripple(const Ageing& ageing, const Particles& particles) {
  constexpr int kTurns = kRippleTurns;
  const auto first = static_cast<int>(++turns_ % kRippleTurns);
  parallel_for((particles.size() - first + kTurns - 1) / kTurns, kMinPiece / kTurns, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) __builtin_prefetch(&records_[particles.tag[first + k * kTurns]].lump);
    with_wide_vectors([&] {
      for (int k = first + begin * kTurns; k < first + end * kTurns; k += kTurns) {
        float& lump = records_[particles.tag[k]].lump;
        lump = rippled(ageing, lump, particles.position(k));
      }
    });
  });
}

void Population::age(const Ageing& ageing, const GrainScale& scale, const Grid& density,
                     Particles& particles) {
  const auto age_one = [=, &particles, &density, this](int k, int tag) {
    Life& life = lives_[tag];
    float& coupling = particles.coupling[k];
    coupling = life.leaving ? age_leaving(ageing, life.size, density.sample(particles.position(k), box_),
                                          coupling, life)
                            : age_active(ageing, life);
    particles.radius[k] = scale.mean_radius * scale.relative(life.size) * life.swell;
    if (particles.friction)
      records_[tag].angle += particles.friction->spin[k] * ageing.seconds / particles.radius[k];
  };
  parallel_for(particles.size(), kMinPiece, [&](int begin, int end) {
    with_wide_vectors([&] { each_tagged(particles, begin, end, age_one, lives_.data()); });
  });
  if (ageing.rippling > 0) ripple(ageing, particles);
}

void Population::take_colours(const ColourPicture& picture, const Grid& distance,
                              const Particles& particles) {
  const glm::ivec2 size(picture.size.width, picture.size.height);
  const auto take = [&](int k, int tag) {
    if (lives_[tag].leaving || lives_[tag].loose > 0) return;
    const glm::vec2 at = particles.position(k);
    const glm::ivec2 pixel =
        glm::min(glm::ivec2(glm::vec2(at.x / box_.x, 1 - at.y) * glm::vec2(size)), size - 1);
    records_[tag].colour =
        colour_taken(records_[tag].colour, picture.row(pixel.y)[pixel.x], distance.sample(at, box_));
  };
  parallel_for(particles.size(), kMinPiece, [&](int begin, int end) {
    each_tagged(particles, begin, end, take, lives_.data(), records_.data());
  });
}

void Population::kick(const Blow& blow, const Grid& distance, Particles& particles) {
  const glm::ivec2 cells(distance.width(), distance.height());
  const std::uint64_t stream = kStreams * (seed_ + ++kicks_) + kOrderStream;
  for (int k = 0; k < particles.size(); ++k) {
    Life& life = lives_[particles.tag[k]];
    const glm::ivec2 cell = glm::min(glm::ivec2(particles.position(k) / box_ * glm::vec2(cells)), cells - 1);
    const float* here = distance.row(cell.y) + cell.x;
    const Kick kick =
        kick_of(blow, particles.position(k), hash_unit(records_[particles.tag[k]].id, stream), *here,
                {here[1] - here[-1], here[distance.stride()] - here[-distance.stride()]});
    if (kick.seconds == 0 || life.leaving) continue;
    if (life.loose == 0) records_[particles.tag[k]].anchor = particles.position(k);
    life.loose = kick.seconds;
    particles.vx[k] += kick.velocity.x;
    particles.vy[k] += kick.velocity.y;
  }
}

}  // namespace sandreel
