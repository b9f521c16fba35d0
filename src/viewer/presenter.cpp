#include "viewer/presenter.hpp"

#include <utility>

#include "params/show.hpp"
#include "platform/quitting.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {

DrawnPicture Presenter::describe(const Moment& moment, double wall,
                                 std::function<ColourPicture(bool)> read_pixels) const {
  const Playback& playback = parts_.playback;
  return {wall,
          moment.time(),
          playback.input().video,
          playback.transport(),
          playback.starting(),
          playback.input().in_list,
          [this] { return parts_.document.merged_show(); },
          std::move(read_pixels)};
}

void Presenter::wait_for_desktop(const std::function<void()>& call, double usual_seconds) {
  if (!parts_.recordings.recording() && !parts_.options.dump) return call();
  unseen_timing_ = parts_.painter.timing(wall_time(), parts_.log.shedding());
  stand_in_.cover(call, usual_seconds);
}

void Presenter::present(const Moment& moment, double drawn_at) {
  constexpr double kSlowSwap = 0.04;  // seconds
  const double began = wall_time();
  stood_in_ = false;
  wait_for_desktop([this] { parts_.window.present(); }, covered_ ? 0 : kSlowSwap);
  const double now = wall_time();
  covered_ = now > began + 5 * kSlowSwap;
  if (!covered_) parts_.painter.observe_cost(now - drawn_at);
  if (!stood_in_) note_shown(moment, now);
}

void Presenter::note_shown(const Moment& moment, double wall) const {
  log_due_frames();  // they came due while the picture before this one was on the screen
  if (!moment.state.snapshot) return;
  parts_.log.shown(moment, wall);
  parts_.playback.shown(wall);
}

/// The part of the viewer's loop that files need. It runs on the stand-in's thread, so it leaves SDL and
/// OpenGL alone.
void Presenter::play_unseen() {
  stood_in_ = true;
  const double now = unseen_timing_.wall = wall_time();
  const Moment moment = parts_.playback.advance_unseen(unseen_timing_);
  const Transport transport = parts_.playback.transport();
  const bool over =
      quit_requested() || (transport.ended && parts_.options.exit_at_end && !parts_.playback.input().in_list);
  parts_.log.tick(now, transport.running);
  if (moment.state.snapshot && !over &&
      (parts_.recordings.needs_picture(now) || !moment.same_as(parts_.log.on_screen())))
    parts_.recordings.add(describe(moment, now, [&](bool whole) {
      return parts_.painter.paint_unseen(
          moment, params_at(parts_.document.show(), moment.time(), moment.signals()), parts_.layout, whole);
    }));
  note_shown(moment, now);
}

void Presenter::log_due_frames() const {
  LiveSource& source = parts_.playback.source();
  for (const double time : source.take_due_frames())
    parts_.log.frame_due(time, source.transport().frames_late);
}

}  // namespace sandreel
