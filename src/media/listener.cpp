#include "media/listener.hpp"

#include <algorithm>
#include <span>

#include "libav/feed.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

// Hops.
constexpr int kLatestBeat = 15;   // one that was skipped longer ago is left out
constexpr int kLongestWait = 50;  // after which sound that does not come is silence
constexpr int kSettling = 30;     // after a seek or the opening of a microphone, which sound like an onset

}  // namespace

void Listener::listen_to_microphone() {
  const std::int64_t newest = microphone_->count() / kHopSamples;
  const std::int64_t oldest = std::max<std::int64_t>(newest - SoundAnalyser::kPast, 0);
  if (!analyser_ || analyser_->end() < oldest) analyser_.emplace(oldest);
  if (newest < analyser_->first() + kSettling) return;
  reported_until_ = std::max(reported_until_, analyser_->first() + kSettling);
  while (analyser_->end() < newest)
    analyser_->add_hop(microphone_->read(analyser_->end() * kHopSamples, kHopSamples));
}

void Listener::read_source(std::int64_t from, std::int64_t to) {
  const MediaFile& file = source_->file;
  // What lies well before a seek may never be fetched, and a stream does not keep it.
  const bool has_past = file.local() || (file.waits && !file.feed);
  const int past = has_past ? SoundAnalyser::kPast + kSettling : kHopsPerSecond;
  if (!reader_ || from < asked_until_ - kHopsPerSecond || from > asked_until_ + past) {
    reader_start_ = std::max<std::int64_t>(from - past, 0);
    reader_.emplace(*source_, static_cast<double>(reader_start_) / kHopsPerSecond);
    analyser_.emplace(reader_start_);
    reported_until_ = from;
  }
  asked_until_ = to;
  reported_until_ = std::min(reported_until_, from);
  const bool live = file.feed && file.feed->progress().offset;
  while (analyser_->end() < to + (live ? 0 : SoundAnalyser::kAhead)) {
    const std::span<const float> samples =
        reader_->read((analyser_->end() - reader_start_) * kHopSamples, kHopSamples);
    if (count_of(samples) < 2 * kHopSamples && reader_->starved()) break;
    analyser_->add_hop(samples);
  }
}

SoundLevels Listener::report(std::int64_t from, std::int64_t to) {
  const std::int64_t end = microphone_ ? analyser_->end() : std::min(to, analyser_->end());
  const std::int64_t begin =
      std::max({reported_until_, end - std::max<std::int64_t>(to - from, kLatestBeat), analyser_->first()});
  waited_ = begin < end ? 0 : waited_ + to - from;
  if (end <= analyser_->first() || waited_ > kLongestWait) return {};
  SoundLevels heard = analyser_->levels(std::min(begin, end - 1), end);
  for (std::int64_t hop = begin; hop < end; ++hop) heard.beat = std::max(heard.beat, analyser_->beat(hop));
  reported_until_ = end;
  return heard;
}

SoundLevels Listener::levels(double from, double to) try {
  const std::int64_t first = SoundAnalyser::hop_showing(from);
  const std::int64_t end = SoundAnalyser::hop_showing(to);
  if (microphone_) {
    listen_to_microphone();
  } else if (source_) {
    read_source(first, end);
  }
  return analyser_ ? report(first, end) : SoundLevels{};
} catch (const Error&) {
  reader_.reset();
  return {};  // whoever plays the sound says why it cannot be read
}

}  // namespace sandreel
