#include "media/waveform.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>

#include "media/beat_track.hpp"
#include "platform/system.hpp"
#include "support/channel.hpp"
#include "support/error.hpp"

namespace sandreel {

Waveform read_waveform(const SoundSource& source) {
  constexpr int kSamples = kSampleRate / 100;
  Waveform waveform;
  SoundReader reader(source, 0);
  BeatTrack beats(source);
  for (std::int64_t k = 0;; ++k) {
    const std::span<const float> samples = reader.read(k * kSamples, kSamples);
    if (samples.empty()) break;
    waveform.peaks.push_back(std::abs(std::ranges::max(samples, {}, [](float x) { return std::abs(x); })));
    const double time = static_cast<double>(k) * Waveform::kInterval;
    if (beats.levels(time, time + Waveform::kInterval).beat > 0) waveform.beats.push_back(time);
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
