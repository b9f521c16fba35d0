#include "media/waveform.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "media/sound_analyser.hpp"
#include "platform/system.hpp"
#include "support/channel.hpp"
#include "support/error.hpp"

namespace sandreel {
namespace {

float peak_of(std::span<const float> samples) {
  const auto [lowest, highest] = std::ranges::minmax(samples);
  return std::max(-lowest, highest);
}

}  // namespace

Waveform read_waveform(const SoundSource& source) {
  static_assert(Waveform::kInterval * kHopsPerSecond == 1);
  Waveform waveform;
  SoundReader reader(source, 0);
  SoundAnalyser analyser(0);
  for (std::int64_t hop = 0; hop <= std::ssize(waveform.peaks); ++hop) {
    while (analyser.end() < hop + SoundAnalyser::kAhead) {
      const std::span<const float> samples = reader.read(analyser.end() * kHopSamples, kHopSamples);
      if (!samples.empty()) waveform.peaks.push_back(peak_of(samples));
      analyser.add_hop(samples);
    }
    if (analyser.beat(hop) > 0) waveform.beats.push_back(SoundAnalyser::time_shown_by(hop));
  }
  const float highest = waveform.peaks.empty() ? 0 : std::ranges::max(waveform.peaks);
  for (float& peak : waveform.peaks) peak /= std::max(highest, 1e-3F);
  return waveform;
}

WaveformFinder::WaveformFinder(SoundSource source) {
  source.file.cancelled = [this] { return closing_.load(); };
  source.file.damage = std::make_shared<DamageLog>();  // the player tells of damage
  finding_ = std::async(std::launch::async, [source = std::move(source)] {
    lower_thread_priority();
    try {
      return std::make_shared<const Waveform>(read_waveform(source));
    } catch (const Error&) {
      return std::shared_ptr<const Waveform>();
    }
  });
}

std::shared_ptr<const Waveform> WaveformFinder::found() const {
  return ready(finding_) ? finding_.get() : nullptr;
}

}  // namespace sandreel
