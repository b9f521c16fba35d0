#include "kit/music.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "kit/media.hpp"
#include "libav/sound_reader.hpp"
#include "support/numeric.hpp"

namespace sandreel::test {
namespace {

constexpr double kFirstKick = 0.237;

double sine(double turns) { return std::sin(2 * std::numbers::pi * turns); }
double saw(double turns) { return 2 * (turns - std::floor(turns)) - 1; }

/// Of a note of this length, `since` it began.
double gate(double since, double length) {
  return std::clamp(std::min(since, length - since) / 0.005, 0.0, 1.0);
}

}  // namespace

std::vector<double> Dance::kicks() const {
  std::vector<double> times;
  for (int k = 0; kFirstKick + k * 60 / tempo < seconds - 0.05; ++k)
    times.push_back(kFirstKick + k * 60 / tempo);
  return times;
}

std::vector<float> Dance::samples() const {
  constexpr std::array kNotes{55.0, 65.4, 49.0, 73.4};
  const double beat = 60 / tempo;
  std::vector<float> levels(2 * std::lround(seconds * kSampleRate));
  for (auto k = std::lround(kFirstKick * kSampleRate) + 1; 2 * k < std::ssize(levels); ++k) {
    const double time = static_cast<double>(k) / kSampleRate - kFirstKick;
    const int count = static_cast<int>(time / beat);
    const double in_beat = time - count * beat;
    const double in_step = std::fmod(in_beat, beat / 4);
    const double note = kNotes[count / 4 % 4];
    const double noise = hash_unit(k, 0) - 0.5;
    const double kick = sine(48 * in_beat + 3 * (1 - std::exp(-35 * in_beat))) * std::exp(-13 * in_beat);
    const double playing = bass == Bass::kOffBeat   ? gate(in_beat - beat / 2, 0.4 * beat)
                           : bass == Bass::kRolling ? (in_beat > beat / 4 ? gate(in_step, 0.22 * beat) : 0)
                                                    : gate(std::fmod(time, 4 * beat), 4 * beat);
    const double hat = (noise - hash_unit(k - 1, 0) + 0.5) * std::exp(-80 * in_step);
    const double clap = count % 2 * noise * std::exp(-25 * in_beat);
    const double pad = saw(4 * note * time) + saw(4.76 * note * time) + saw(6.01 * note * time);
    levels[2 * k] = levels[2 * k + 1] =
        to_float(0.45 * kick + 0.25 * playing * saw(note * time) + 0.12 * hat + 0.25 * clap + 0.025 * pad);
  }
  return levels;
}

std::string Dance::write(const std::string& path) const {
  const std::vector<float> levels = samples();
  const Folder scratch;
  write_file(scratch / "raw", {reinterpret_cast<const char*>(levels.data()), levels.size() * sizeof(float)});
  ffmpeg({"-f", "f32le", "-ar", std::to_string(kSampleRate), "-ac", "2", "-i", scratch / "raw", "-ar",
          "44100", path});
  return path;
}

double fraction_found(const std::vector<double>& wanted, const std::vector<double>& found) {
  const auto is_found = [&](double time) {
    return std::ranges::any_of(found, [&](double other) { return std::abs(other - time) < 0.03; });
  };
  return static_cast<double>(std::ranges::count_if(wanted, is_found)) / count_of(wanted);
}

}  // namespace sandreel::test
