#include "viewer/problems.hpp"

#include <utility>

namespace sandreel {

void ProblemReporter::report(LiveSource& source, const Transport& transport, const Moment& moment,
                             Load load) {
  if (const std::optional<std::string> warning = source.take_warning())
    messages_.error("warning: " + *warning);
  const double now = wall_time();
  const bool held_up = !transport.running && !transport.controls.paused && !load.blank;
  if (held_up && now > moved_at_ + 1) messages_.echo("Waiting for the picture…");
  if (!held_up || now > moved_at_ + 1) moved_at_ = now;
  if (transport.no_sound_device) messages_.warn_once("sound", "no sound device was found; playing silently");
  if (transport.frames_late)
    messages_.warn_once(
        "decoding", "the video cannot be decoded in time, so the picture lags; a smaller copy would help");
  const Snapshot* snapshot = moment.state.snapshot.get();
  const bool far_behind = transport.running && snapshot != nullptr && moment.state.epoch == transport.epoch &&
                          moment.time() < transport.time - 2 * transport.controls.speed;
  if (!load.will_fall &&
      (load.shedding || (far_behind && !load.hidden && !transport.frames_late && !transport.live)))
    messages_.warn_once(
        "speed",
        "this machine cannot always keep up, so the simulation sheds work; fewer --particles would help");
  if (snapshot == nullptr) return;
  if (moment.state.effort == 1) {
    for (const Limit& limit : snapshot->stats.limits) messages_.warn_once(limit.name, advise(limit));
  }
  constexpr double kLongestFade = 2;  // seconds for which a silhouette may be grey
  tones_since_ = snapshot->tones_lost ? tones_since_.value_or(now) : std::optional<double>();
  if (now > tones_since_.value_or(now) + kLongestFade && !std::exchange(hinted_at_tones_, true))
    messages_.hint(
        "This look draws only silhouettes. For ordinary footage, press 1, 4 or 8, or set rendition to auto.");
}

}  // namespace sandreel
