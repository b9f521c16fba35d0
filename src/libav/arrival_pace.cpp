#include "libav/arrival_pace.hpp"

#include <algorithm>

namespace sandreel {
namespace {

constexpr double kSpanSeconds = 0.25;
constexpr std::size_t kSpansJudged = 3;
constexpr double kSteadyWithin = 0.04;
constexpr double kMostRateError = 1.5;  // of an assumed rate: 60 pictures a second, taken for 25
constexpr double kBurstSeconds = 0.12;

}  // namespace

bool ArrivalPace::steady(double wall) const {
  if (spans_.size() < kSpansJudged) return false;
  const auto [low, high] =
      std::minmax_element(spans_.end() - kSpansJudged, spans_.end(),
                          [](const Span& one, const Span& other) { return one.most < other.most; });
  const double judged = wall - spans_[spans_.size() - kSpansJudged].began;
  return high->most - low->most < tolerance(judged);
}

double ArrivalPace::tolerance(double seconds) const {
  return times_ == Times::kAssumed ? kMostRateError * seconds : kSteadyWithin;
}

/// A live stream may fall behind and catch up, or jump once, but it cannot keep gaining on the wall clock.
void ArrivalPace::judge(double wall) {
  const Span& last = spans_.back();
  gains_ = live_ && last.most > peak_ + tolerance(wall - last.began) ? gains_ + 1 : 0;
  peak_ = live_ ? std::max(peak_, last.most) : last.most;
  live_ = times_ == Times::kLive || (live_ ? gains_ < 2 : steady(wall));
}

void ArrivalPace::note(double wall, double time) {
  const double offset = time - wall;
  if (spans_.empty() || wall > spans_.back().began + kSpanSeconds) {
    if (!spans_.empty()) judge(wall);
    if (spans_.size() > kSpansJudged) spans_.pop_front();
    spans_.push_back({wall, offset, offset});
  }
  spans_.back().least = std::min(spans_.back().least, offset);
  spans_.back().most = std::max(spans_.back().most, offset);
}

std::optional<double> ArrivalPace::offset() const {
  if (!live_ || spans_.empty()) return std::nullopt;
  const bool in_bursts = times_ == Times::kOwn &&
                         std::all_of(spans_.begin(), spans_.end() - 1,
                                     [](const Span& span) { return span.most - span.least > kBurstSeconds; });
  return in_bursts ? std::ranges::min(spans_, {}, &Span::least).least
                   : std::ranges::max(spans_, {}, &Span::most).most;
}

}  // namespace sandreel
