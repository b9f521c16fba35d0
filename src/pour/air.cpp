#include "pour/air.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "support/parallel.hpp"

namespace sandreel {
namespace {

constexpr int kMinFlownPiece = 8192;

/// The sideways speed of the air: two waves that travel across each other.
class Gusts {
 public:
  Gusts(float speed, double clock) : phase_(gust_phase(clock)) {
    for (int k = 0; k < kSamples; ++k)
      wave_[k] = speed / 2 * std::sin(2 * std::numbers::pi_v<float> * to_float(k) / kSamples);
  }

  [[nodiscard]] float at(glm::vec2 position) const {
    const glm::vec2 samples = gust_turns(position, phase_) * to_float(kSamples);
    return wave(samples.x) + wave(samples.y);
  }

 private:
  static constexpr int kSamples = 64;

  [[nodiscard]] float wave(float sample) const {
    return wave_[static_cast<unsigned>(static_cast<int>(sample)) % kSamples];
  }

  float phase_;
  std::array<float, kSamples> wave_{};
};

}  // namespace

float gust_phase(double clock) {
  constexpr double kRate = 0.23;  // Hz
  return to_float(std::fmod(kRate * clock, 1.0));
}

void fly(Air& air, const Physics& physics, const Stage& stage, double clock, float seconds) {
  const Gusts gusts(physics.turbulence, clock);
  const float drag = air_drag(physics) * seconds;
  const auto fly_one = [&](AirGrain& grain) {
    const glm::vec2 before = grain.velocity;
    const float kept = 1 / (1 + drag * grain.drag);
    grain.velocity.x = mix(gusts.at(grain.position), before.x, kept);
    // A poured stream takes its air down with it.
    grain.velocity.y =
        std::max((before.y - physics.gravity * seconds) * (grain.poured() ? 1 : kept), -kFastestFlight);
    grain.position += (before + grain.velocity) * (seconds / 2);
    if (grain.position.y > stage.max.y + kHeadroom) grain.velocity.y = std::min(grain.velocity.y, 0.F);
    // Or the air would fill with grains that nothing takes.
    if (grain.flight == Flight::kKnocked && physics.gravity < kWeightless &&
        std::abs(grain.velocity.y) < kAdrift)
      grain.flight = Flight::kLetGo;
    grain.angle += grain.spin * seconds;
    const float within = std::clamp(grain.position.x, stage.min.x, stage.max.x);
    if (within == grain.position.x) return;
    grain.velocity.x = std::copysign(kSideBounce * grain.velocity.x, within - grain.position.x);
    grain.position.x = within;
  };
  parallel_for(count_of(air), kMinFlownPiece,
               [&](int begin, int end) { std::for_each(air.begin() + begin, air.begin() + end, fly_one); });
}

float fall_time(float distance, const Physics& physics) {
  const float speed = physics.pour_speed;
  return 2 * distance / (speed + std::sqrt(speed * speed + 2 * physics.gravity * distance));
}

}  // namespace sandreel
