#pragma once

#include <glm/vec2.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

#include "field/grid.hpp"
#include "params/params.hpp"
#include "particles/particles.hpp"
#include "snapshot/snapshot.hpp"
#include "support/glsl.hpp"
#include "support/numeric.hpp"
#include "support/parallel.hpp"

namespace sandreel {

/// What each update needs to know of a particle, beyond what the kernels do. It is either active, which means
/// that it counts towards the picture, or leaving.
struct Life {
  float size = 0;   ///< As in its Identity.
  float swell = 1;  ///< Its radius over its full radius.
  float opacity = 1;
  float loose = 0;  ///< Seconds for which it still flies free of the wind, after a kick.
  float age = 1;    ///< As in Particle.
  bool leaving = false;
};

#include "shaders/rules/population.glsl"
#include "shaders/rules/tools.glsl"

Ageing ageing_for(const Physics& physics, float seconds);

/// How large the grains are, and how much of the grid one of them fills.
struct GrainScale {
  static constexpr float kSizeVariance = 0.223F;  ///< Of the sizes that grains are born with.

  float mean_radius = 0;
  float spread = 0;
  float cells_each = 0;  ///< For a grain of the mean radius.

  /// The same grains with a fraction of their area.
  [[nodiscard]] GrainScale shrunk(float area) const {
    return {mean_radius * std::sqrt(area), spread, cells_each * area};
  }

  /// `size` is a grain's place in the distribution of sizes, from -1 to 1.
  [[nodiscard]] float relative(float size) const { return 1 + spread * size; }
  [[nodiscard]] float largest_radius() const { return mean_radius * relative(1); }
  [[nodiscard]] float swell_of(float radius, float size) const {
    return std::min(radius / (mean_radius * relative(size)), 1.F);
  }
  [[nodiscard]] float cells(float size) const { return cells_each * relative(size) * relative(size); }
};

/// One that was taken back and has not yet recovered counts too, and will be taken back again.
inline bool is_fading(const Particle& particle) { return particle.opacity < 0.99F; }

/// What a particle keeps in every layer.
struct Identity {
  std::uint64_t id = 0;
  float size = 0;
  float tone = 0;
  float stratum = 0;           ///< A tone that depends only on its birthplace.
  glm::vec2 start_position{};  ///< As in Particle.
  float start_radius = 0;
  float angle = 0;
  float start_angle = 0;
  float lump = 0;
  std::uint32_t colour = 0;
  float due = kNever;  ///< Seconds until a dyed grain falls.

  /// Notes where a step starts.
  void start_at(glm::vec2 position, float radius) {
    start_position = position;
    start_radius = radius;
    start_angle = angle =
        std::abs(angle) > 1000 ? std::remainder(angle, 2 * std::numbers::pi_v<float>) : angle;
  }
};

/// What is seldom read is kept apart from the lives, so that those stay in the cache.
struct Record : Identity {
  glm::vec2 anchor{};  ///< Where it was kicked loose. The wind keeps that place free for it.
};

constexpr int kMinTraded = 128;  ///< Grains that change layers, for each thread.

/// The life of each particle: its birth, growth, kicks, and fading. It never moves one.
class Population {
 public:
  Population(glm::vec2 box, std::uint64_t seed, std::uint64_t first_id)
      : box_(box), seed_(seed), next_id_(first_id) {}

  /// Removes the particles that have faded away, notes where the others start, and tags them from 0 again.
  /// Returns the tag that each had before.
  std::span<const int> begin_step(Particles& particles);

  /// Appends an active particle, somewhere in one cell of a grid over the box.
  void spawn(glm::ivec2 cell, Size grid, Particles& particles);
  void set_leaving(int tag, bool leaving);

  /// For a particle that is to be poured.
  Identity create(glm::vec2 birthplace) { return newborn(take_ids(1), birthplace); }

  /// The same in two parts, so that threads can share it. Returns the first of the ids.
  std::uint64_t take_ids(int count) { return std::exchange(next_id_, next_id_ + count); }
  [[nodiscard]] Identity newborn(std::uint64_t id, glm::vec2 birthplace) const;

  /// Appends the `arriving` ones of another layer's `grains`, as active particles.
  template <typename Grain>
  void adopt(std::span<const int> arriving, const std::vector<Grain>& grains, Particles& particles) {
    const int first = particles.size();
    const int first_tag = count_of(lives_);
    particles.append(count_of(arriving));
    lives_.resize(first_tag + arriving.size());
    records_.resize(lives_.size());
    active_ += count_of(arriving);
    parallel_for(count_of(arriving), kMinTraded, [&](int begin, int end) {
      for (int k = begin; k < end; ++k) {
        const Grain& grain = grains[arriving[k]];
        assert(is_within(grain.position, glm::vec2(0), box_));
        particles.set(first + k, grain.position, grain.velocity, grain.radius, first_tag + k);
        lives_[first_tag + k] = {.size = grain.size, .swell = kAdoptedSwell, .age = 0};
        records_[first_tag + k] = {grain};
      }
    });
  }

  /// Appends a particle as another solver left it.
  void restore(const Particle& particle, const GrainScale& scale, Particles& particles);
  [[nodiscard]] Identity identity_of(const Particle& particle) const;

  /// For an active particle that has gone to another layer. `remove_departed` takes all such out of the
  /// arrays.
  void depart(int tag);
  void remove_departed(Particles& particles);

  /// Swells new particles, and shrinks and fades those that are leaving. Those fade faster where `density` is
  /// high.
  void age(const Ageing& ageing, const GrainScale& scale, const Grid& density, Particles& particles);

  /// Gives each active particle its kick. `distance` is the target's.
  void kick(const Blow& blow, const Grid& distance, Particles& particles);
  [[nodiscard]] bool ever_kicked() const { return kicks_ > 0; }

  /// Each active particle takes the colour of the picture where it lies. `distance` is the target's.
  void take_colours(const ColourPicture& picture, const Grid& distance, const Particles& particles);

  /// By tag.
  [[nodiscard]] std::span<const Life> lives() const { return lives_; }
  [[nodiscard]] std::span<const Record> records() const { return records_; }
  [[nodiscard]] std::span<Record> edit_records() { return records_; }

  [[nodiscard]] int active_count() const { return active_; }
  [[nodiscard]] std::uint64_t next_id() const { return next_id_; }

  /// From 0 to 1. It depends only on the seed and the arguments.
  [[nodiscard]] float random(std::uint64_t id, uint stream) const {
    return hash_unit(id, seed_ * kStreams + stream);
  }

 private:
  void ripple(const Ageing& ageing, const Particles& particles);
  void add(const Identity& identity, float swell, glm::vec2 position, glm::vec2 velocity,
           Particles& particles);

  glm::vec2 box_;
  std::uint64_t seed_;
  std::uint64_t next_id_;
  std::uint64_t kicks_ = 0;
  uint turns_ = 0;
  int active_ = 0;
  std::vector<Life> lives_;
  std::vector<Life> spare_lives_;
  std::vector<Record> records_;
  std::vector<Record> spare_records_;
  std::vector<int> departed_;
  std::vector<int> old_tags_;
};

}  // namespace sandreel
