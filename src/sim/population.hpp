#pragma once

#include <glm/vec2.hpp>

#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "field/grid.hpp"
#include "field/target.hpp"
#include "params/params.hpp"
#include "sim/grains.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// How large the grains are, and how much of the grid one of them fills.
struct GrainScale {
  static constexpr float kSizeVariance = 0.223F;  ///< Of the sizes that grains are born with.

  float mean_radius = 0;
  float spread = 0;
  float cells_each = 0;  ///< For a grain of the mean radius.

  /// The same grains with a share of their area.
  [[nodiscard]] GrainScale shrunk(float area) const {
    return {mean_radius * std::sqrt(area), spread, cells_each * area};
  }

  /// `size` is a grain's own place in the mix, from -1 to 1.
  [[nodiscard]] float relative(float size) const { return 1 + spread * size; }
  [[nodiscard]] float cells(float size) const { return cells_each * relative(size) * relative(size); }
};

/// An impulse, and the seconds for which it leaves a grain out of the wind's grip; none, if they are 0.
struct Kick {
  glm::vec2 velocity{};
  float seconds = 0;
};

/// Who is alive: births, growth, and the fading of surplus grains. It never moves a grain.
class Population {
 public:
  Population(glm::vec2 box, std::uint64_t seed) : box_(box), seed_(seed) {}

  /// Drops the grains that have faded away, and notes where the others are.
  void begin_step(Grains& grains);

  /// Brings the number of held grains, those that are not leaving, to `wanted`. Grains are born where
  /// `goal` is shortest of sand, and let go where it has the most to spare.
  void balance(int wanted, const Target& goal, const GrainScale& scale, Grains& grains);

  /// Swells new grains, and shrinks and fades those that are leaving.
  void age(float seconds, const Params& params, const GrainScale& scale, Grains& grains);

  /// Gives each held grain the kick that is due at its position, given a random number from 0 to 1. While a
  /// grain is loose, the wind keeps its place free for it.
  void knock(Grains& grains, const std::function<Kick(glm::vec2, float)>& kick_at);
  [[nodiscard]] bool ever_knocked() const { return knocks_ > 0; }
  [[nodiscard]] bool loose(int grain, const Grains& grains) const {
    return lives_[grains.tag[grain]].loose > 0;
  }

  /// Lets each trail follow its grain for `seconds`. A trail is `length` seconds long, and with 0 there is
  /// none.
  void drag_trails(float seconds, float length, const Grains& grains);
  void drop_trails() { trails_.clear(); }

  /// Of the held grains, as `balance` left them: 1 where they stand as densely as they are meant to.
  [[nodiscard]] const Grid& density() const { return density_; }

  [[nodiscard]] std::vector<Particle> particles(const Grains& grains, Colouring colouring) const;
  [[nodiscard]] std::vector<Trail> trails(const Grains& grains) const;

 private:
  /// What is seldom needed of a grain. Its index is the grain's tag.
  struct Life {
    std::uint64_t id;
    float size;
    float tone;
    float swell;  ///< Its radius over its full radius.
    float opacity;
    glm::vec2 earlier_position;
    float earlier_radius;
    bool leaving;
    float stratum;       ///< A tone that depends only on its birthplace.
    float loose = 0;     ///< Seconds for which it still flies free.
    glm::vec2 anchor{};  ///< Where it was knocked loose.
  };

  struct Candidate {
    float urgency;
    int index;
  };

  void measure_density(Size grid, const GrainScale& scale, const Grains& grains);
  void measure_shortage(const Target& goal);
  [[nodiscard]] float sample(const Grid& grid, glm::vec2 position) const;
  void keep_most_urgent(int count);
  [[nodiscard]] float excess(const Target& goal, glm::vec2 position) const;
  void set_leaving(int grain, bool leaving, const GrainScale& scale, const Grains& grains);
  void recall(int count, const Target& goal, const GrainScale& scale, const Grains& grains);
  void bear(int count, const GrainScale& scale, Grains& grains);
  void release(int count, const Target& goal, const GrainScale& scale, const Grains& grains);

  glm::vec2 box_;
  std::uint64_t seed_;
  std::uint64_t next_id_ = 1;
  std::uint64_t knocks_ = 0;
  int held_ = 0;
  std::vector<Life> lives_;
  std::vector<Life> spare_lives_;
  std::vector<Trail> trails_;  ///< By tag. Grains born since they were last dragged have none.
  std::vector<Candidate> candidates_;
  std::vector<float> amounts_;
  Grid density_;
  Grid shortage_;
  Grid spare_grid_;
};

}  // namespace sandreel
