#include "app/play.hpp"

#include <SDL_events.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "app/files.hpp"
#include "app/interrupt.hpp"
#include "app/notices.hpp"
#include "app/pacer.hpp"
#include "app/painter.hpp"
#include "app/play_log.hpp"
#include "app/window.hpp"
#include "engine/playhead.hpp"
#include "engine/worker.hpp"
#include "media/player.hpp"
#include "support/parallel.hpp"
#include "support/wall_clock.hpp"
#include "ui/gui.hpp"

namespace sandreel {
namespace {

constexpr double kFormingSeconds = 0.3;  // for the sand to form the first picture, before the sound starts
constexpr double kInputEcho = 0.15;      // seconds for which the controls are redrawn after an event
constexpr double kIdleRedraw = 0.5;

Size window_size(const Options& options, float aspect) {
  if (options.size) return *options.size;
  const int panel = options.no_panel ? 0 : kPanelWidth;
  const Size screen = Display::usable_size();
  const Size picture = fit(
      aspect, {std::clamp(screen.width - panel - 16, 160, 1280), std::clamp(screen.height - 60, 120, 720)});
  return {picture.width + panel, picture.height};
}

PlayRange play_range(const Options& options, const Video& video) {
  PlayRange range{.start = video.still ? 0 : options.start};
  if (options.duration || (video.still && options.exit_at_end)) {
    range.end = range.start + options.duration.value_or(kStillSeconds);
  }
  return range;
}

/// The main thread's loop: takes input, picks the state that is due, and draws it.
class Viewer {
 public:
  Viewer(const Options& options, const Video& video)
      : options_(options),
        duration_(video.duration),
        params_(options.params),
        log_(options),
        window_(display_,
                fmt::format("{} - sandreel", std::filesystem::path(video.bytes.name()).filename().string()),
                window_size(options, video.aspect),
                options.fullscreen ? Window::Style::kFullscreen : Window::Style::kNormal),
        threads_(options.threads.value_or(available_cores())),
        painter_(window_, options.renderer),
        gui_(window_.handle(), !options.no_panel, window_.software_gl()),
        player_(video, analysis_size(video, analysis_rows(params_, video.aspect)), play_range(options, video),
                {.loop = options.loop || (!options.video && !options.exit_at_end), .muted = options.mute}),
        worker_(player_, params_, video.aspect, options.seed) {}

  void run() {
    while (!quit_ && !interrupted()) {
      take_input();
      turn();
    }
    log_due_frames();
    player_.control({.paused = true});
    log_.finish(painter_.name());
  }

 private:
  void take_input() {
    const bool busy = player_.transport().running || wall_time() < drawn_at_ + kInputEcho;
    SDL_Event event;
    for (int got = SDL_WaitEventTimeout(&event, busy ? 2 : 25); got != 0; got = SDL_PollEvent(&event)) {
      gui_.handle(event, commands_);
      input_at_ = wall_time();
    }
    for (const Command& command : std::exchange(commands_, {})) execute(command);
  }

  void execute(const Command& command) {
    const Transport transport = player_.transport();
    PlayControls controls = transport.controls;
    switch (command.action) {
      case Action::kSeekBy: return player_.seek(transport.time + command.value);
      case Action::kSeekTo: return player_.seek(command.value);
      case Action::kToggleFullscreen: return window_.set_fullscreen(!window_.fullscreen());
      case Action::kLeaveFullscreen: return window_.set_fullscreen(false);
      case Action::kTogglePanel: return gui_.toggle();
      case Action::kQuit: quit_ = true; return;
      case Action::kTogglePause: controls.paused = std::exchange(starting_, false) || !controls.paused; break;
      case Action::kToggleLoop: controls.loop = !controls.loop; break;
      case Action::kToggleMute: controls.muted = !controls.muted; break;
      case Action::kScaleSpeed: controls.speed *= command.value; break;
      case Action::kSetSpeed: controls.speed = command.value; break;
    }
    controls.speed = std::clamp(controls.speed, kSlowestSpeed, kFastestSpeed);
    player_.control(controls);
  }

  void turn() {
    const double now = wall_time();
    const Transport transport = player_.transport();
    log_.tick(now, transport.running);
    log_due_frames();
    quit_ = quit_ || (transport.ended && options_.exit_at_end);

    playhead_.add(worker_.take_states());
    const Viewing viewing = pacer_.viewing(now, log_.shedding());
    const Moment& moment = playhead_.advance(transport, viewing);
    // The first frame must find sand on the screen, however long the driver takes over its first draw.
    if (!log_.on_screen().state.snapshot && !window_.minimised()) forming_since_ = now;
    if (starting_ && now > forming_since_ + kFormingSeconds) start_playing(transport.controls);
    tell_of_trouble(transport, moment);

    // While states flow, the controls are redrawn with them and need no pictures of their own.
    const double since = now - drawn_at_;
    const double controls_interval = transport.running ? 0.05 : std::min(viewing.picture_interval, 0.03);
    const bool controls_due = since > (now < input_at_ + kInputEcho ? controls_interval : kIdleRedraw);
    if (!window_.minimised() && (controls_due || !moment.same_as(log_.on_screen()))) draw(transport, moment);
  }

  void start_playing(PlayControls controls) {
    starting_ = controls.paused = false;
    player_.control(controls);
  }

  void draw(const Transport& transport, const Moment& moment) {
    drawn_at_ = wall_time();
    painter_.paint(moment, params_, gui_.visible() ? kPanelWidth : 0);
    const Params before = params_;
    gui_.draw(status(transport, moment), params_, commands_);
    if (params_ != before) worker_.set_params(params_);
    window_.present();
    log_due_frames();  // they came due while the picture before this one was on the screen
    const double now = wall_time();
    pacer_.observe(now - drawn_at_);
    if (moment.state.snapshot) log_.shown(moment, now);
  }

  void log_due_frames() {
    for (const double time : player_.take_due_frames()) log_.frame_due(time, player_.transport().frames_late);
  }

  void tell_of_trouble(const Transport& transport, const Moment& moment) {
    if (transport.no_sound_device) notices_.tell("sound", "no sound device was found; playing silently");
    if (transport.frames_late)
      notices_.tell("decoding",
                    "the video cannot be decoded in time, so the picture lags; a smaller copy would help");
    if (log_.shedding()) {
      notices_.tell(
          "speed",
          "this machine cannot always keep up, so the simulation sheds work; fewer --particles would help");
    }
    if (moment.state.snapshot && moment.state.effort == 1) notices_.report(moment.state.snapshot->limits);
  }

  [[nodiscard]] Status status(const Transport& transport, const Moment& moment) const {
    Status status;
    status.time = transport.time;
    status.duration = duration_;
    status.speed = transport.controls.speed;
    status.paused = transport.controls.paused && !starting_;
    status.loop = transport.controls.loop;
    status.muted = transport.controls.muted;
    status.frames_late = transport.frames_late;
    status.no_sound_device = transport.no_sound_device;
    status.states_per_second = log_.recent_states();
    status.shedding = log_.shedding();
    status.skipping = log_.skipping();
    if (const Snapshot* snapshot = moment.state.snapshot.get()) {
      status.particles = count_of(snapshot->particles);
      status.substeps = snapshot->substeps;
      status.limits = snapshot->limits;
    }
    return status;
  }

  const Options& options_;
  std::optional<double> duration_;
  Params params_;
  PlayLog log_;
  Display display_{Display::Need::kScreen};
  Window window_;
  ThreadLimit threads_;
  Painter painter_;
  Pacer pacer_{window_};
  Gui gui_;
  Player player_;
  Worker worker_;
  Playhead playhead_;
  Notices notices_;
  std::vector<Command> commands_;
  double forming_since_ = wall_time();
  double input_at_ = 0;
  double drawn_at_ = 0;
  bool starting_ = true;
  bool quit_ = false;
};

}  // namespace

void play(const Options& options) {
  const Video video = open_input(options);
  check_outputs(options);
  Viewer(options, video).run();
}

}  // namespace sandreel
