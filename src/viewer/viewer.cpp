#include "viewer/viewer.hpp"

#include <SDL_events.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "control/controllers.hpp"
#include "document/document.hpp"
#include "film/capture.hpp"
#include "film/exporter.hpp"
#include "params/show.hpp"
#include "platform/events.hpp"
#include "platform/input_names.hpp"
#include "platform/microphone.hpp"
#include "platform/quitting.hpp"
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
#include "viewer/auto_count.hpp"
#include "viewer/choosing.hpp"
#include "viewer/keeping.hpp"
#include "viewer/painter.hpp"
#include "viewer/picture_status.hpp"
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

namespace sandreel {
namespace {

constexpr double kRedrawAfterInput = 0.2;  // seconds for which the controls are redrawn after an event
constexpr double kIdleRedraw = 0.5;

/// The main thread's loop: takes input, picks the state that is due, and draws it.
class Viewer {
 public:
  Viewer(const PlayOptions& options, const std::optional<Video>& first, const Display& display,
         std::shared_ptr<Microphone> microphone)
      : options_(options),
        settings_{.record_panel = options.record_panel,
                  .solver = options.solver,
                  .title = options.title.value_or(Title{}).words,
                  .font = options.title.value_or(Title{}).font},
        log_(options),
        scale_(options.ui_scale.value_or(Display::scale())),
        window_(display, "sandreel",
                starting_size(options, remembered_, first ? first->aspect : kTitleAspect, scale_),
                options.fullscreen ? Window::Style::kFullscreen : Window::Style::kNormal),
        threads_(options.threads.value_or(available_cores())),
        painter_(window_, options.renderer),
        gui_(std::in_place, window_.handle(), scale_, !options.no_panel, window_.software_gl(), preview_of),
        count_(document_, !window_.software_gl() && options.solver == SolverChoice::kGpu),
        screenshots_(options.seed, messages_),
        recordings_(options, window_.synchronised(), messages_),
        playback_(make_switching_solver(solver_picker_.control(), options.seed), options.params) {
    if (options.record) recordings_.record_to(*options.record, options.record_panel);
    document_.apply(edit::SetViews{options.views});
    playlist_.start(first, std::move(microphone), starting_controls(options, remembered_));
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
    attempt([this] { keeping_.finish(); });
    remembering_ = {};
    store_settings(to_remember_);
    controllers_.report();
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
      if (event.type == SDL_QUIT || (command && command->is(ViewerAction::kQuit))) request_quit();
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

  /// Windows keeps the call for as long as the window is being moved or resized.
  std::optional<SDL_Event> next_event(int timeout_ms) {
    constexpr double kHeldUp = 0.1;  // seconds
    if (!log_.ever_shown()) return events_.next(timeout_ms);
    std::optional<SDL_Event> event;
    presenter_.wait_for_desktop([&] { event = events_.next(timeout_ms); }, timeout_ms / 1000.0 + kHeldUp);
    return event;
  }

  void handle_events() {
    events_.set_typing(Gui::typing());
    for (auto next = next_event(event_timeout_ms()); next; next = next_event(0)) {
      const SDL_Event& event = *next;
      input_at_ = wall_time();
      if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) pointer_.track_modifiers(event.key);
      if (event.type == SDL_QUIT) {
        commands_.push_back({ViewerAction::kQuit});
      } else if (!choosing_.handle(event) && !gui_->handle(event, commands_)) {
        pointer_.handle(event, layout_, document_, commands_);
      }
      run_commands();  // which may change what the next event means
    }
    run_commands();
  }

  void move_playhead() {
    const Transport transport = playback_.transport();
    document_.apply(edit::MovePlayhead{transport.time, transport.epoch});
  }

  /// What the user asks for may fail, which is no reason to close the window.
  void reporting(const std::function<void()>& part) {
    try {
      part();
    } catch (const Error& problem) {
      messages_.error(problem.what());
    }
  }

  void run_commands() {
    while (!commands_.empty()) {  // one may lead to another
      const Command command = std::move(commands_.front());
      commands_.erase(commands_.begin());
      input_at_ = wall_time();
      move_playhead();
      reporting([&] { std::visit([&](const auto& action) { execute(action, command); }, command.action); });
    }
  }

  void execute(const Edit& change, const Command& /*command*/) {
    if (const auto* use = std::get_if<edit::UseTool>(&change)) playback_.use_tool(use->event);
    document_.apply(change);
  }

  void execute(ControlAction action, const Command& command) {
    control_transport(action, command.value, playback_, messages_);
    if (action == ControlAction::kSetVolume || action == ControlAction::kChangeVolume)
      to_remember_.volume = playback_.transport().controls.volume;
  }

  void execute(PlayAction action, const Command& command) {
    control_transport(action, command.value, playback_, messages_);
  }

  void execute(ControllerAction action, const Command& command) {
    controllers_.execute(action, command.text);
  }

  void execute(GuiAction action, const Command& /*command*/) {
    gui_->execute(action, {document_, status(log_.on_screen()), settings_, commands_});
  }

  void execute(FileAction action, const Command& command) {
    switch (action) {
      case FileAction::kOpen: return open(command.paths);
      case FileAction::kResume: return resume();
      case FileAction::kRemoveSong: return playlist_.remove_song();
      case FileAction::kPaste: return choosing_.paste();
      case FileAction::kSkip:
        if (playlist_.skip(round_to_int(command.value))) return;
        return messages_.echo(command.value > 0 ? "There is no next file" : "There is no previous file");
      case FileAction::kCancelLoading: playlist_.cancel(); return messages_.info("the loading was cancelled");
      case FileAction::kChooseFiles: return choosing_.ask(DesktopDialog::Kind::kOpen, document_.preset());
      case FileAction::kChooseSaveFile: return choosing_.ask(DesktopDialog::Kind::kSave, document_.preset());
    }
  }

  void open(const std::vector<std::filesystem::path>& names) {
    InputList videos{.choices = {.mirror = options_.mirror == false ? options_.mirror : std::nullopt}};
    for (const std::filesystem::path& name : names) {
      if (extension_of(name) == ".toml" && !is_link(name)) {
        commands_.push_back({edit::Open{{name.string()}}});
      } else {
        videos.names.push_back(name);
      }
    }
    if (!videos.names.empty()) playlist_.bring(videos);
  }

  /// A look that cannot be opened does not keep the source from it.
  void resume() {
    const std::optional<Session> last = keeping_.take_offer();
    if (!last) return;
    document_.apply(edit::SetViews{last->views});
    reporting([&] { document_.apply(edit::Open{last->look, last->count}); });
    playlist_.open(last->source, last->position);
  }

  void execute(ViewerAction action, const Command& command) {
    switch (action) {
      case ViewerAction::kToggleFullscreen: return window_.set_fullscreen(!window_.fullscreen());
      case ViewerAction::kLeaveFullscreen: return window_.set_fullscreen(false);
      case ViewerAction::kSavePreset:
        return document_.apply(edit::Save{path_to_save_preset(command.text), command.value != 0});
      case ViewerAction::kShowTitle: return show_title();
      case ViewerAction::kListFonts: font_names_ = font_families(); return;
      case ViewerAction::kCopyCall: return copy_call(options_to_export(), messages_);
      case ViewerAction::kScreenshot:
        return screenshots_.request(command.value != 0 || settings_.record_panel);
      case ViewerAction::kToggleRecording:
        if (playback_.input().blank) throw Error("there is nothing to record yet");
        return recordings_.toggle(command.value != 0 || settings_.record_panel);
      case ViewerAction::kExport: return start_export(options_to_export(), playback_.input(), exporter_);
      case ViewerAction::kCancelExport: return exporter_.cancel();
      case ViewerAction::kShowError: return messages_.error(command.text);
      case ViewerAction::kQuit: return keeping_.may_quit(command.text) ? request_quit() : void();
      case ViewerAction::kStay: return keeping_.stay();
      case ViewerAction::kQuitUnsaved: keeping_.give_up(); return request_quit();
    }
  }

  [[nodiscard]] RenderOptions options_to_export() const {
    return export_options(document_, settings_.film, playback_, options_.seed,
                          solver_picker_.control()->gpu());
  }

  void show_title() {
    InputList list;
    list.title = {settings_.title, settings_.font};
    list.aspect = settings_.film.aspect != 0 ? settings_.film.aspect : document_.source().aspect;
    playlist_.bring(std::move(list));
  }

  void note_switch() {
    pointer_ = {};
    const Input& now = playback_.input();
    window_.set_title(now.blank ? "sandreel" : playback_.source().info().name + " - sandreel");
    if (!now.path || is_link(*now.path) || !now.video.file.local() || now.path == "-" || now.in_list) return;
    remembered_.add_recent(*now.path);
    remember({{*now.path}});
  }

  void remember(const UserSettings& changes) {
    remembering_ = {};
    remembering_ = std::async(std::launch::async, store_settings, changes);
  }

  /// Collects the results of background work.
  void poll() {
    const double now = wall_time();
    ended_ = !playlist_.poll(log_.ever_shown());
    choosing_.poll();
    for (Edit& change : controllers_.poll(document_, now)) commands_.push_back({std::move(change)});
    run_commands();
    if (const std::optional<UserSettings> learned = controllers_.take_changes()) remember(*learned);
    move_playhead();
    if (!Gui::in_use() && !pointer_.panning()) {
      document_.apply(edit::EndStep{});
      playback_.refine(count_.physics_to_read_for());
    }
    reporting([&] { keeping_.poll(now); });
    if (const Size size = window_.size_in_points();
        !window_.fullscreen() && std::exchange(size_, size).value_or(size) != size)
      to_remember_.window = size;
    if (!window_.context_lost()) solver_picker_.update(settings_.solver, fixed_count(), window_, messages_);
    exporter_.update();
    screenshots_.update();
    recordings_.update();
    if (messages_.update(now)) input_at_ = now;
    Views views = document_.views();
    gui_->request(views);
    playback_.configure(document_.show(), views, layout_.shape, hidden());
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
                     {log_.shedding(), hidden(), playback_.input().blank,
                      count_.will_fall() || solver_picker_.may_relieve_cpu()});
    observe_costs(transport);
    if (window_.context_lost()) return renew_graphics();
    if (hidden()) return playback_.shown(now);
    if (ended_ || quit_requested()) return;  // a swap may take a second

    // While states keep coming, the controls are redrawn with them and need no pictures of their own.
    const double since = now - drawn_at_;
    const bool recent_input = now < input_at_ + kRedrawAfterInput || gui_->animating();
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
    count_.observe(playback_.new_costs(), picture);
    solver_picker_.observe(playback_.new_costs());
  }

  [[nodiscard]] std::optional<int> fixed_count() const {
    return document_.finds_count() ? std::nullopt
                                   : std::optional(heaviest_physics(document_.show()).particles);
  }

  /// After a reset of the GPU.
  void renew_graphics() {
    if (solver_picker_.abandon_gpu()) playback_.single_step();  // even if the particles are frozen or at rest
    const bool controls_shown = gui_->visible();
    gui_.reset();
    painter_.renew([this] { window_.renew_context(); });
    gui_.emplace(window_.handle(), scale_, controls_shown, window_.software_gl(), preview_of);
    messages_.info("the GPU was reset, and the picture has started again");
  }

  void draw(const Moment& moment) {
    drawn_at_ = wall_time();
    const Size points = window_.size_in_points();
    const float density = to_float(window_.size_in_pixels().width) / to_float(std::max(points.width, 1));
    const Size room = gui_->room(points, window_.fullscreen());
    const Snapshot* snapshot = moment.state.snapshot.get();
    played_ = params_at(document_.show(), snapshot != nullptr ? moment.time() : playback_.transport().time,
                        moment.signals());
    layout_ =
        lay_out(snapshot != nullptr ? snapshot->aspect : playback_.source().info().aspect,
                snapshot != nullptr && snapshot->stats.pour,
                {round_to_int(to_float(room.width) * density), round_to_int(to_float(room.height) * density)},
                density, played_, {settings_.film.aspect, settings_.film.fill}, document_.views());
    painter_.paint(moment, played_, layout_);
    const std::function<void()> capture = [&] {
      const DrawnPicture shown =
          presenter_.describe(moment, drawn_at_, [this](bool whole) { return painter_.read_pixels(whole); });
      screenshots_.add(shown);
      recordings_.add(shown);
    };
    const bool wanted = snapshot != nullptr && (screenshots_.needs_picture() || recordings_.recording());
    gui_->draw({document_, status(moment), settings_, commands_}, points, density,
               recordings_.records_controls(), wanted ? capture : nullptr);
    presenter_.present(moment, drawn_at_);
  }

  [[nodiscard]] Status status(const Moment& moment) const {
    Status status;
    status.source = playback_.source().info();
    if (const auto& finder = playback_.input().waveform) status.waveform = finder->found();
    status.has_song = playback_.input().video.still && document_.source().choices.sound;
    status.transport = playback_.transport();
    status.frozen = playback_.frozen();
    status.played = played_;
    status.controllers = &controllers_;
    status.health = log_.health();
    status.health.lateness = plot_history_.lateness();
    status.renderer = painter_.name();
    status.plot_points = &plot_history_.points();
    keeping_.describe(status);
    status.font_names = font_names_;
    status.recent_files = remembered_.recent;
    status.blank = playback_.input().blank;
    status.still = playback_.input().video.still;
    status.loading = playlist_.loading();
    if (const Recorder* recorder = recordings_.recorder())
      status.recording = {recorder->seconds(), recorder->dropped()};
    status.exported = exporter_.progress();
    status.export_range = export_range(playback_);
    status.messages = messages_.visible();
    status.fullscreen = window_.fullscreen();
    describe_picture(layout_, status);
    describe_physics(moment, played_, status);
    return status;
  }

  const PlayOptions& options_;
  UiSettings settings_;
  Messages messages_;
  Document document_{options_.look, options_.preset, messages_, options_.count};
  Keeping keeping_{options_, document_};
  UserSettings remembered_ = read_settings(messages_);
  UserSettings to_remember_;  ///< Only what the user has changed.
  std::future<void> remembering_;
  std::vector<std::string> font_names_;
  Controllers controllers_{options_.controllers, remembered_, messages_};

  SolverPicker solver_picker_;
  PlayLog log_;
  PlotHistory plot_history_;

  float scale_;
  Window window_;
  ThreadLimit threads_;
  Painter painter_;

  std::optional<Gui> gui_;
  Events events_;
  Params played_;  ///< In the last picture.
  Layout layout_;
  Pointer pointer_;

  AutoCount count_;

  Screenshots screenshots_;
  Recordings recordings_;
  Exporter exporter_{messages_};
  ProblemReporter problems_{messages_};
  Playback playback_;
  Playlist playlist_{{options_, document_, playback_, count_, messages_, [this] { note_switch(); }}};

  std::vector<Command> commands_;
  Choosing choosing_{window_, commands_};
  std::optional<Size> size_;  ///< Of the window, when it was last not fullscreen.
  double input_at_ = 0;
  double drawn_at_ = 0;

  bool ended_ = false;  ///< With --exit-at-end.
  Presenter presenter_{{options_, window_, painter_, playback_, log_, recordings_, document_, layout_}};
};

}  // namespace

void play(PlayOptions options) {
  const std::optional<Video> first = prepare_start(options);
  const Display display;  // whose failure is then all that is said
  std::shared_ptr<Microphone> microphone =
      options.microphone ? std::make_shared<Microphone>(*options.microphone, kSampleRate) : nullptr;
  if (first) choose_preset(options, *first);
  Viewer viewer(options, first, display, std::move(microphone));
  viewer.run();
}

}  // namespace sandreel
