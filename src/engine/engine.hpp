#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>

#include "engine/target_cache.hpp"
#include "media/beat_track.hpp"
#include "params/params.hpp"
#include "sim/simulation.hpp"
#include "snapshot/snapshot.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// Times that differ by less than this are one time. Some containers round to the millisecond.
constexpr double kSameTime = 1.5e-3;

/// The one stepping pipeline, for playing and rendering alike: from pictures to targets to particles.
class Engine {
 public:
  Engine(const Params& params, float aspect, std::uint64_t seed)
      : params_(params), simulation_(aspect, seed) {}

  void set_params(const Params& params) { params_ = params; }

  /// Without this, the beat shakes nothing.
  void listen_to(const SoundSource& sound) { beats_.emplace(sound); }

  void set_hand(const Hand& hand) { simulation_.meddling().set_hand(hand); }

  /// Whether the hand's doings have yet to wear off.
  [[nodiscard]] bool disturbed() const { return simulation_.world().meddling().busy(); }

  /// Whether there has been a step, without which there is no snapshot.
  [[nodiscard]] bool begun() const { return target_ != nullptr; }

  /// The media time that the particles have reached.
  [[nodiscard]] double time() const { return time_; }

  /// Declares the particles to be at another time, as after a seek. They stay where they are.
  void set_time(double time) { time_ = time; }

  /// How much later than `time` the frames for a step are to be picked. The rest of the lookahead is
  /// taken within the step.
  [[nodiscard]] double foresight() const { return std::max(params_.lookahead - kReferenceSeconds, 0.0); }

  /// Takes one step towards `limit`, in which the aim fades from `shown` to `next`; they may be the
  /// same. A step is about 1/30 s at most, and steps divide the way to `limit` evenly.
  void step(const Frame& shown, const Frame& next, double limit, const Effort& effort = {});

  /// Lets the particles move for 1/30 s under one picture, while media time stands still.
  void hold(const Frame& shown, const Effort& effort = {});

  [[nodiscard]] Snapshot snapshot(const Views& views = {}) const;

 private:
  void advance(const Frame& shown, const Frame& next, float seconds, float share_before, float share_after,
               const Effort& effort);

  Params params_;
  Simulation simulation_;
  TargetCache targets_;
  std::optional<BeatTrack> beats_;
  Frame frame_;  ///< What the last step ended nearest to, and its target.
  std::shared_ptr<const Target> target_;
  StageTimes times_;
  double earlier_time_ = 0;
  double time_ = 0;
};

/// The rows that a picture needs for its outline to be finer than the grains.
int analysis_rows(const Params& params, float aspect);

}  // namespace sandreel
