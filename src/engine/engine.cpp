#include "engine/engine.hpp"

#include <algorithm>
#include <cmath>

#include "engine/colouring.hpp"
#include "engine/inspection.hpp"
#include "support/numeric.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {
constexpr double kLongestStep = 1.0 / 23;  // so that a film of 24 frames a second takes one step for each
constexpr double kLongestFade = 0.1;       // a picture that is shown for longer is held, and then fades
}  // namespace

void Engine::advance(const Frame& shown, const Frame& next, float seconds, float share_before,
                     float share_after, const Effort& effort) {
  const Size grid = simulation_.prepare(params_, seconds);
  const double began = wall_time();
  const std::shared_ptr<const Target> from = targets_.target_for(shown, params_, grid);
  const std::shared_ptr<const Target> to = targets_.target_for(next, params_, grid);
  const double aimed = wall_time();
  simulation_.advance({*from, *to, seconds, share_before, share_after, effort});
  frame_ = share_after < 0.5F ? shown : next;
  target_ = share_after < 0.5F ? from : to;
  times_ = simulation_.world().times();
  times_.picture = to_float(aimed - began);
  times_.solver = to_float(wall_time() - aimed) - times_.wind - times_.population;
}

void Engine::step(const Frame& shown, const Frame& next, double limit, const Effort& effort) {
  const double steps = std::ceil((limit - time_) / kLongestStep);
  earlier_time_ = time_;
  time_ = steps > 1 ? time_ + (limit - time_) / steps : limit;

  const double fade = std::clamp(next.time - shown.time, kSameTime, kLongestFade);
  const auto share = [&](double time) {
    return to_float(std::clamp(1 - (next.time - foresight() - time) / fade, 0.0, 1.0));
  };
  const float seconds = to_float(std::max(time_ - earlier_time_, kSameTime));
  if (beats_ && params_.beat > 0)
    simulation_.meddling().shake(params_.beat * beats_->strength(earlier_time_, time_));
  advance(shown, share(time_) > 0 ? next : shown, seconds, share(earlier_time_), share(time_), effort);
}

void Engine::hold(const Frame& shown, const Effort& effort) {
  earlier_time_ = time_;
  advance(shown, shown, to_float(kReferenceSeconds), 1, 1, effort);
}

Snapshot Engine::snapshot(const Views& views) const {
  Snapshot snapshot = simulation_.snapshot(params_.colouring);
  snapshot.earlier_time = earlier_time_;
  snapshot.time = time_;
  snapshot.tones_lost = targets_.saw_tones() && params_.rendition == Rendition::kSilhouette;
  const bool by_pressure = params_.colouring == Colouring::kPressure;
  const std::vector<Touch> touches =
      by_pressure || views.force_chains || views.vitals ? survey_contacts(snapshot) : std::vector<Touch>{};
  if (by_pressure) tone_by_pressure(touches, snapshot);
  if (params_.colouring == Colouring::kPicture && frame_.colour) colour_from(*frame_.colour, snapshot);
  if (!begun()) return snapshot;

  annotate(views, simulation_.world(), touches, snapshot);
  if (views.reference == Reference::kSource) snapshot.reference = source_picture(frame_);
  if (views.reference == Reference::kMask) snapshot.reference = mask_picture(target_->cover);
  if (views.vitals)
    snapshot.vitals = measure(snapshot, *target_, params_.rendition == Rendition::kTone, touches);
  snapshot.vitals.times = times_;
  return snapshot;
}

int analysis_rows(const Params& params, float aspect) {
  return 2 * force_grid(to_float(params.particles), aspect).height;
}

}  // namespace sandreel
