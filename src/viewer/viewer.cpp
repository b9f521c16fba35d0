#include "viewer/viewer.hpp"

#include <SDL_events.h>

#include <algorithm>
#include <utility>

#include "film/capture.hpp"
#include "film/exporter.hpp"
#include "params/preset.hpp"
#include "params/show.hpp"
#include "platform/events.hpp"
#include "platform/input_names.hpp"
#include "platform/quitting.hpp"
#include "platform/system.hpp"
#include "platform/window.hpp"
#include "store/presets.hpp"
#include "store/user_settings.hpp"
#include "support/error.hpp"
#include "support/messages.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "support/wall_clock.hpp"
#include "ui/gui.hpp"
#include "ui/keys.hpp"
#include "viewer/choosing.hpp"
#include "viewer/director.hpp"
#include "viewer/painter.hpp"
#include "viewer/play_log.hpp"
#include "viewer/playback.hpp"
#include "viewer/playlist.hpp"
#include "viewer/pointer.hpp"
#include "viewer/presenter.hpp"
#include "viewer/previews.hpp"
#include "viewer/problems.hpp"
#include "viewer/render_call.hpp"
#include "viewer/solver_picker.hpp"
#include "viewer/start.hpp"
#include "viewer/transport_control.hpp"
#include "viewer/tuning.hpp"

namespace sandreel {
namespace {

constexpr double kRedrawAfterInput = 0.2;  // seconds for which the controls are redrawn after an event
constexpr double kIdleRedraw = 0.5;

/// The main thread's loop: takes input, picks the state that is due, and draws it.
class Viewer {
 public:
  Viewer(const PlayOptions& options, const Start& start, const Display& display)
      : options_(options),
        show_(options.params),
        settings_{.params = options.params,
                  .record_panel = options.record_panel,
                  .solver = options.solver,
                  .title = options.title.value_or(Title{}).words,
                  .font = options.title.value_or(Title{}).font},
        log_(options),
        scale_(options.ui_scale.value_or(Display::scale())),
        window_(display, "sandreel",
                starting_size(options, remembered_, start.video ? start.video->aspect : kTitleAspect, scale_),
                options.fullscreen ? Window::Style::kFullscreen : Window::Style::kNormal),
        threads_(options.threads.value_or(available_cores())),
        painter_(window_, options.renderer),
        gui_(window_.handle(), scale_, !options.no_panel, window_.software_gl(), preview_of),
        tuning_(options, !window_.software_gl() && options.solver != SolverChoice::kCpu, show_, messages_),
        screenshots_(options.seed, messages_),
        recordings_(options, window_.synchronised(), messages_),
        playback_(make_switching_solver(solver_picker_.control(), options.seed), options.params) {
    if (options.record) recordings_.record_to(*options.record, options.record_panel);
    const Physics physics = tuning_.physics_to_read_for();
    Input input = start.video ? open_for_play(*start.video, options.video, start.list.choices, physics)
                              : open_for_play(blank_video(), std::nullopt, {}, physics);
    input.title = options.title;
    input.blank = !start.video;
    start.video ? playlist_.set_current(start.list) : playlist_.open(start.list, physics);
    switch_to(std::move(input), starting_controls(options, remembered_));
  }

  void run() {
    // Whatever fails, each of the other files is still finished.
    std::exception_ptr failure;
    std::string failure_text;
    const auto attempt = [&](const std::function<void()>& part) {
      try {
        part();
      } catch (const std::exception& problem) {
        if (failure) return;
        failure = std::current_exception();
        failure_text = problem.what();
      }
    };
    attempt([this] {
      while (!ended_ && !quit_requested()) {
        handle_events();
        poll();
        update();
      }
      presenter_.log_due_frames();
    });
    playback_.pause();
    playlist_.cancel();
    exporter_.stop_soon();
    // These come first, as the user may not wait for the films.
    director_.prepare_for(false);
    tuning_.finish();
    tuning_.keep_changes();
    remembered_.remember(resized_, new_volume_);
    attempt([this] { drain(); });
    exporter_.finish();
    screenshots_.finish();

    if (!failure || log_.ever_shown()) attempt([this] { log_.finish(painter_.name()); });
    attempt([this] { recordings_.finish(); });
    exit_soon(failure_text);
    if (failure) std::rethrow_exception(failure);
  }

 private:
  /// The reader of a pipe may take any time, so the user can still ask to quit.
  void drain() {
    const auto finished = [this] {
      const bool dumped = log_.drain();
      return recordings_.drain() && dumped;
    };
    while (!finished()) {
      const SDL_Event event = events_.next(5).value_or(SDL_Event{});
      const std::optional<Command> command = command_for(event, false);
      if (event.type == SDL_QUIT || (command && command->action == Action{ViewerAction::kQuit}))
        request_quit();
    }
  }

  /// Nothing is drawn for a window that cannot be seen, unless a file is waiting for the pictures.
  [[nodiscard]] bool hidden() const {
    return window_.minimised() && !recordings_.recording() && !options_.dump;
  }

  [[nodiscard]] int event_timeout_ms() const {
    if (hidden()) return 100;
    if (playback_.transport().running || recordings_.recording() ||
        wall_time() < std::max(drawn_at_, input_at_) + kRedrawAfterInput)
      return 2;
    return playback_.frozen() ? 100 : 25;
  }

  void handle_events() {
    events_.set_typing(Gui::typing());
    for (auto next = events_.next(event_timeout_ms()); next; next = events_.next(0)) {
      const SDL_Event& event = *next;
      input_at_ = wall_time();
      if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) pointer_.track_modifiers(event.key);
      if (event.type == SDL_QUIT) {
        request_quit();
      } else if (!choosing_.handle(event) && !gui_.handle(event, commands_)) {
        if (const std::optional<ToolEvent> used =
                pointer_.handle(event, layout_, settings_.params, commands_)) {
          playback_.use_tool(*used);
          director_.note(*used);
        }
      }
      run_commands();  // which may change what the next event means
    }
    run_commands();
  }

  void direct() { director_.update(playback_.transport().time); }

  void run_commands() {
    while (!commands_.empty()) {  // one may lead to another
      const Command command = std::move(commands_.front());
      commands_.erase(commands_.begin());
      input_at_ = wall_time();
      direct();
      try {
        std::visit([&](auto action) { execute(action, command); }, command.action);
      } catch (const Error& problem) {
        messages_.error(problem.what());
      }
      direct();
    }
  }

  void execute(ControlAction action, const Command& command) {
    control_transport(action, command.value, playback_, messages_);
    if (action == ControlAction::kSetVolume || action == ControlAction::kChangeVolume)
      new_volume_ = playback_.transport().controls.volume;
  }

  void execute(PlayAction action, const Command& command) {
    control_transport(action, command.value, playback_, messages_);
  }

  void execute(GuiAction action, const Command& /*command*/) {
    gui_.execute(action, {status(), settings_, commands_});
  }

  void execute(FileAction action, const Command& command) {
    switch (action) {
      case FileAction::kOpen: return open(command.paths);
      case FileAction::kPaste: return choosing_.paste();
      case FileAction::kSkip:
        if (playlist_.skip(round_to_int(command.value), playback_.transport().controls.loop,
                           tuning_.physics_to_read_for()))
          return;
        return messages_.echo(command.value > 0 ? "There is no next file" : "There is no previous file");
      case FileAction::kCancelLoading: playlist_.cancel(); return messages_.info("the loading was cancelled");
      case FileAction::kChooseFiles: return choosing_.ask(DesktopDialog::Kind::kOpen, status());
      case FileAction::kChooseSaveFile: return choosing_.ask(DesktopDialog::Kind::kSave, status());
    }
  }

  void open(const std::vector<std::filesystem::path>& names) {
    std::vector<std::filesystem::path> videos;
    for (const std::filesystem::path& name : names)
      extension_of(name) == ".toml" && !is_link(name) ? tuning_.open(name) : videos.push_back(name);
    if (videos.empty()) return;
    playlist_.open(
        list_of(videos, {.mirror = options_.mirror == false ? options_.mirror : std::nullopt}, messages_),
        tuning_.physics_to_read_for());
    first_is_due_ = false;
  }

  void execute(ViewerAction action, const Command& command) {
    switch (action) {
      case ViewerAction::kRestoreUnsaved: tuning_.keep_changes(); return tuning_.open(command.text);
      case ViewerAction::kDiscardUnsaved: return tuning_.discard_unsaved(command.text);
      case ViewerAction::kToggleFullscreen: return window_.set_fullscreen(!window_.fullscreen());
      case ViewerAction::kLeaveFullscreen: return window_.set_fullscreen(false);
      case ViewerAction::kResetCamera: return reset_camera(settings_.params);
      case ViewerAction::kLoadPreset:
        return director_.writing() ? director_.perform(open_preset(command.text))
                                   : tuning_.pick(command.text, playback_.transport().time);
      case ViewerAction::kSavePreset: return tuning_.save(command.text, command.value != 0);
      case ViewerAction::kToggleHold: return tuning_.toggle_hold(settings_.params);
      case ViewerAction::kAddCue: return director_.add_mark(playback_.transport().time);
      case ViewerAction::kToggleWriting: return director_.toggle_writing();
      case ViewerAction::kShowTitle: return show_title();
      case ViewerAction::kListFonts: font_names_ = font_families(); return;
      case ViewerAction::kUndo: return tuning_.undo();
      case ViewerAction::kRedo: return tuning_.redo();
      case ViewerAction::kCopyCall:
        return copy_call(options_to_export(), status().automatic_count, messages_);
      case ViewerAction::kScreenshot:
        return screenshots_.request(command.value != 0 || settings_.record_panel);
      case ViewerAction::kToggleRecording:
        if (playback_.input().blank) throw Error("there is nothing to record yet");
        return recordings_.toggle(command.value != 0 || settings_.record_panel);
      case ViewerAction::kExport: return start_export(options_to_export(), playback_.input(), exporter_);
      case ViewerAction::kCancelExport: return exporter_.cancel();
      case ViewerAction::kShowError: return messages_.error(command.text);
      case ViewerAction::kQuit: return request_quit();
    }
  }

  [[nodiscard]] RenderOptions options_to_export() const {
    return export_options(show_, settings_.film, playback_, options_.seed, solver_picker_.control()->gpu());
  }

  [[nodiscard]] float title_aspect() const {
    if (settings_.film.aspect != 0) return settings_.film.aspect;
    return playback_.input().title ? playback_.input().video.aspect : kTitleAspect;
  }

  void show_title() {
    const Title title{settings_.title, settings_.font};
    Input input =
        open_for_play(open_title(title, title_aspect()), std::nullopt, {}, tuning_.physics_to_read_for());
    input.title = title;
    playlist_.set_current({});
    switch_to(std::move(input), playback_.transport().controls);
  }

  void switch_to(Input input, PlayControls controls) {
    director_.prepare_for(input.video.still && !input.in_list && !input.blank &&
                          (options_.pours_stills || (input.title && input.title != options_.title)));
    playback_.open(std::move(input), show_);
    controls.paused = controls.hidden = false;
    controls.mark_a = controls.mark_b = std::nullopt;
    playback_.control([&](PlayControls& fresh) { fresh = controls; });
    pointer_ = {};
    const Input& now = playback_.input();
    window_.set_title(now.blank ? "sandreel" : playback_.source().info().name + " - sandreel");
    if (now.path && now.video.file.local() && now.path != "-" && !now.in_list)
      remembered_.add_recent(*now.path);
  }

  /// Throws Error if what the command line named cannot be played at all.
  void poll_inputs() {
    const Transport transport = playback_.transport();  // first, so that no end is seen without its failure
    if (const std::optional<std::string> failure = playback_.source().take_failure()) {
      if (!playlist_.several() && (options_.exit_at_end || !log_.ever_shown())) throw Error(*failure);
      messages_.error(*failure);
    }
    try {
      if (std::optional<Input> opened = playlist_.poll(transport, tuning_.physics_to_read_for())) {
        PlayControls controls = transport.controls;
        if (!playback_.input().path && !playback_.input().blank)
          controls.loop = options_.loop;  // the demo always loops
        if (opened->footage && options_.automatic) tuning_.follow(*options_.automatic, *opened->footage);
        switch_to(std::move(*opened), controls);
        return;
      }
    } catch (const Error& problem) {
      if (playback_.input().blank && first_is_due_) throw;
      messages_.error(problem.what());
    }
    if (!options_.exit_at_end || !playlist_.idle()) return;
    if (playback_.input().blank) throw Error("nothing was played");
    ended_ = transport.ended;
  }

  /// Collects the results of background work.
  void poll() {
    const double now = wall_time();
    direct();
    poll_inputs();
    if (const std::optional<std::filesystem::path> file = choosing_.poll()) tuning_.save_as(*file);
    if (const Size size = window_.size_in_points();
        !window_.fullscreen() && std::exchange(size_, size).value_or(size) != size)
      resized_ = size;
    if (!Gui::in_use()) {
      if (!director_.writing()) tuning_.commit_changes();  // a take is one step to undo
      playback_.refine(tuning_.physics_to_read_for());
    }
    solver_picker_.update(settings_.solver, window_, messages_);
    tuning_.watch(now);
    director_.save_if_due(now);
    direct();
    remembered_.update();
    exporter_.update();
    screenshots_.update();
    recordings_.update();
    if (messages_.update(now)) input_at_ = now;
    playback_.configure(show_, settings_.views, layout_.shape, hidden());
  }

  void update() {
    const double now = wall_time();
    const DisplayTiming timing = painter_.timing(now, log_.shedding());
    const Moment moment = playback_.advance(timing);
    const Transport transport = playback_.transport();

    Display::keep_awake(!transport.controls.paused && !window_.minimised());
    log_.tick(now, transport.running);
    presenter_.log_due_frames();
    plot_history_.tick(now, transport, log_.on_screen());
    problems_.report(playback_.source(), transport, moment,
                     {log_.shedding(), hidden(), playback_.input().blank, tuning_.will_lower_count()});
    observe_costs(transport);
    if (hidden()) return playback_.shown(now);
    if (ended_ || quit_requested()) return;  // a swap may take a second

    // While states keep coming, the controls are redrawn with them and need no pictures of their own.
    const double since = now - drawn_at_;
    const bool recent_input = now < input_at_ + kRedrawAfterInput || gui_.animating();
    const bool ticking = !playback_.frozen() || exporter_.progress() || !playlist_.idle() ||
                         drawn_at_ < input_at_ + 2 * kIdleRedraw;
    const bool controls_due =
        recent_input ? since > (transport.running ? 0.05 : std::min(timing.picture_interval, 0.03))
                     : ticking && since > kIdleRedraw;
    const bool wanted_for_a_file =
        moment.state.snapshot && (screenshots_.needs_picture() || recordings_.needs_picture(now));
    if (controls_due || wanted_for_a_file || !moment.same_as(log_.on_screen())) draw(moment);
  }

  /// Another speed, or an export, will pass, so neither decides the count.
  void observe_costs(const Transport& transport) {
    if (transport.controls.speed != 1 || exporter_.progress()) return;
    // The wait for a display's refresh is no cost.
    const double picture = window_.synchronised()
                               ? std::max(painter_.cost() - window_.refresh_interval(), 0.0)
                               : painter_.cost();
    for (StepCost step : playback_.new_costs()) {
      step.load = std::max(step.load, picture / step.seconds);
      tuning_.observe(step);
    }
  }

  void draw(const Moment& moment) {
    drawn_at_ = wall_time();
    const Size points = window_.size_in_points();
    const float density = to_float(window_.size_in_pixels().width) / to_float(std::max(points.width, 1));
    const Size room = gui_.room(points, window_.fullscreen());
    const Snapshot* snapshot = moment.state.snapshot.get();
    const Params now = params_at(show_, snapshot != nullptr ? moment.time() : playback_.transport().time);
    layout_ =
        lay_out(snapshot != nullptr ? snapshot->aspect : playback_.source().info().aspect,
                snapshot != nullptr && snapshot->stats.pour,
                {round_to_int(to_float(room.width) * density), round_to_int(to_float(room.height) * density)},
                density, now, {settings_.film.aspect, settings_.film.fill}, settings_.views);
    painter_.paint(moment, now, layout_);
    gui_.draw({status(), settings_, commands_}, points, density, recordings_.records_controls());
    if (moment.state.snapshot) {
      const DrawnPicture shown =
          presenter_.describe(moment, drawn_at_, [this](bool whole) { return painter_.read_pixels(whole); });
      screenshots_.add(shown);
      recordings_.add(shown);
    }
    presenter_.present(moment, drawn_at_);
  }

  [[nodiscard]] Status status() const {
    Status status;
    status.source = playback_.source().info();
    status.transport = playback_.transport();
    status.frozen = playback_.frozen();
    status.health = log_.health();
    status.health.lateness = plot_history_.lateness();
    status.renderer = painter_.name();
    status.plot_points = &plot_history_.points();
    tuning_.describe(status);
    status.preset.params = settled_at(status.preset.params, status.transport.time);
    status.writing = director_.writing();
    status.font_names = font_names_;
    status.recent_files = remembered_.recent();
    status.blank = playback_.input().blank;
    playlist_.describe(status);
    if (const Recorder* recorder = recordings_.recorder())
      status.recording = {recorder->seconds(), recorder->dropped()};
    status.exported = exporter_.progress();
    status.export_range = export_range(playback_);
    status.messages = messages_.visible();
    status.fullscreen = window_.fullscreen();
    status.zoom = layout_.zoom;
    if (layout_.reference) status.reference_corner = glm::vec2(layout_.reference->corner) / layout_.density;
    return status;
  }

  const PlayOptions& options_;
  Params show_;
  UiSettings settings_;
  Messages messages_;
  UserSettings remembered_{messages_};
  Director director_{show_, settings_.params, messages_};
  std::vector<std::string> font_names_;

  SolverPicker solver_picker_;
  PlayLog log_;
  PlotHistory plot_history_;

  float scale_;
  Window window_;
  ThreadLimit threads_;
  Painter painter_;

  Gui gui_;
  Events events_;
  Layout layout_;
  Pointer pointer_;

  Tuning tuning_;

  Screenshots screenshots_;
  Recordings recordings_;
  Exporter exporter_{messages_};
  Playlist playlist_{messages_, options_.automatic.has_value()};
  ProblemReporter problems_{messages_};
  Playback playback_;

  std::vector<Command> commands_;
  Choosing choosing_{window_, commands_};
  std::optional<Size> size_;     ///< Of the window, when it was last not fullscreen.
  std::optional<Size> resized_;  ///< These two only if the user has changed them.
  std::optional<int> new_volume_;
  bool first_is_due_ = true;  ///< The user has opened nothing in the window yet.
  double input_at_ = 0;
  double drawn_at_ = 0;

  bool ended_ = false;  ///< With --exit-at-end.
  Presenter presenter_{{options_, window_, painter_, playback_, log_, recordings_, show_, layout_}};
};

}  // namespace

void play(PlayOptions options) {
  const Start start = prepare_start(options);
  const Display display;  // whose failure is then all that is said
  if (options.automatic) {
    options.preset = start.video ? choose_preset(options, *start.video) : std::string(kSilhouettePreset);
    options.preset_params = load_preset(options.preset);
  }
  Viewer(options, start, display).run();
}

}  // namespace sandreel
