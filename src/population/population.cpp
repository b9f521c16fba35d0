#include "population/population.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>

#include "field/grid.hpp"
#include "population/colouring.hpp"
#include "support/numeric.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {

constexpr int kMinPiece = 4096;
constexpr float kNewbornSwell = 0.3F;
constexpr float kAdoptedSwell = 0.6F;

// A released grain soon shrinks to dust, and loses its coupling to the air so that it can fall.
constexpr float kReleaseSeconds = 0.012F;
constexpr float kBurialSeconds = 0.015F;

// One that is kicked loose is smaller, so that it can slip between the others.
constexpr float kLooseSwell = 0.6F;
constexpr float kLooseDrag = 2.5F;  // 1/s

/// Most grains are small and a few are large. From -1 to 1, with a mean of 0.
float grain_size(float chance) {
  return chance < 0.6F ? -0.67F * (1 - chance / 0.6F) : (chance - 0.6F) / 0.4F;
}

bool gone(const Life& life) { return life.leaving && life.opacity <= 0; }

}  // namespace

std::span<const int> Population::begin_step(Particles& particles) {
  assert(particles.size() <= count_of(lives_));
  spare_lives_.clear();
  old_tags_.clear();
  for (int k = 0; k < particles.size(); ++k) {
    const Life& life = lives_[particles.tag[k]];
    if (gone(life)) continue;
    const int kept = count_of(spare_lives_);
    spare_lives_.push_back(life);
    spare_lives_.back().start_at(particles.position(k), particles.radius[k]);
    old_tags_.push_back(particles.tag[k]);
    if (kept != k) particles.copy(k, kept);
    particles.tag[kept] = kept;
  }
  lives_.swap(spare_lives_);
  particles.resize(count_of(lives_));
  assert(std::ranges::count(lives_, false, &Life::leaving) == active_);
  return old_tags_;
}

void Population::spawn(glm::ivec2 cell, Size grid, Particles& particles) {
  assert(cell.x >= 0 && cell.x < grid.width && cell.y >= 0 && cell.y < grid.height);
  const std::uint64_t id = next_id_;
  const glm::vec2 within = 0.1F + 0.8F * glm::vec2(random(id, kAcross), random(id, kUp));
  const glm::vec2 position = (glm::vec2(cell) + within) * box_ / glm::vec2(grid.width, grid.height);
  particles.add(position, {}, 0, count_of(lives_));
  lives_.push_back({create(position), kNewbornSwell});
  ++active_;
}

Identity Population::create(glm::vec2 birthplace) {
  const std::uint64_t id = next_id_++;
  return {id, grain_size(random(id, kSize)), grain_tone(random(id, kTone), birthplace),
          stratum_of(birthplace), birthplace};
}

void Population::adopt(const Identity& identity, glm::vec2 position, glm::vec2 velocity,
                       Particles& particles) {
  assert(position == glm::clamp(position, glm::vec2(0), box_));
  particles.add(position, velocity, 0, count_of(lives_));
  lives_.push_back({identity, kAdoptedSwell});
  ++active_;
}

void Population::depart(int tag) {
  set_leaving(tag, true);
  lives_[tag].opacity = 0;
}

void Population::remove_departed(Particles& particles) const {
  if (particles.size() > active_) particles.erase_if([&](int k) { return gone(lives_[particles.tag[k]]); });
}

void Population::set_leaving(int tag, bool leaving) {
  Life& life = lives_[tag];
  assert(life.leaving != leaving);
  life.leaving = leaving;
  life.loose = 0;
  active_ += leaving ? -1 : 1;
}

void Population::age(float seconds, const Physics& physics, const GrainScale& scale, const Grid& density,
                     Particles& particles) {
  const float swelling = 1 - std::exp(-3 * seconds / physics.swell_time);
  const float releasing = 1 - std::exp(-seconds / kReleaseSeconds);
  const float fading = seconds / physics.fade_time;
  const auto age_one = [&](int k) {
    Life& life = lives_[particles.tag[k]];
    if (life.leaving) {
      // One that is buried in sand fades quickly.
      const float buried = std::min(density.sample(particles.position(k), box_), 1.F);
      // Large grains fall faster and last longer than small ones, so that dust disperses as it falls.
      const float weight = 1 + 0.9F * life.size;
      const float lost = fading / std::sqrt(weight) + buried * seconds / kBurialSeconds;
      const float smallest = physics.dust_size * (0.6F + 0.4F * life.opacity);
      life.opacity = std::max(life.opacity - lost, 0.F);
      life.swell = mix(life.swell, std::min(life.swell, smallest), releasing);
      particles.coupling[k] = mix(particles.coupling[k],
                                  std::min(physics.dust_drag / (weight * physics.damping), 0.9F), releasing);
    } else {
      life.opacity = mix(life.opacity, 1, swelling);
      life.loose = std::max(life.loose - seconds, 0.F);
      life.swell = life.loose > 0 ? mix(life.swell, kLooseSwell, releasing) : mix(life.swell, 1, swelling);
      particles.coupling[k] = life.loose > 0 ? std::min(kLooseDrag / physics.damping, 0.9F) : 1;
    }
    particles.radius[k] = scale.mean_radius * scale.relative(life.size) * life.swell;
    if (particles.friction) life.angle += particles.friction->spin[k] * seconds / particles.radius[k];
  };
  parallel_for(particles.size(), kMinPiece, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) age_one(k);
  });
}

void Population::kick(Particles& particles, const KickRule& kick_at) {
  const std::uint64_t stream = kStreams * (seed_ + ++kicks_) + kOrder;
  for (int k = 0; k < particles.size(); ++k) {
    Life& life = lives_[particles.tag[k]];
    const Kick kick = kick_at(particles.position(k), hash_unit(life.id, stream));
    if (kick.seconds == 0 || life.leaving) continue;
    if (life.loose == 0) life.anchor = particles.position(k);
    life.loose = kick.seconds;
    particles.vx[k] += kick.velocity.x;
    particles.vy[k] += kick.velocity.y;
  }
}

}  // namespace sandreel
