#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include <span>
#include <utility>
#include <vector>

#include "app/commands.hpp"
#include "app/flag_values.hpp"
#include "params/preset.hpp"
#include "params/transitions.hpp"
#include "platform/files.hpp"
#include "platform/input_names.hpp"
#include "store/presets.hpp"
#include "support/error.hpp"
#include "support/messages.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"
#include "ui/keys.hpp"

namespace sandreel {
namespace {

constexpr int kMaxBenchGrains = 20000000;

/// The flags that are combined once all are known.
struct ParamFlags {
  PresetChoice look;
  std::optional<std::string> particles;
  std::optional<std::string> text;
  std::optional<std::string> font;
  std::optional<std::string> sound;
};

/// Adds an option whose text is turned into `value` by `parse`, which may throw UsageError.
template <typename Value, typename Parse>
void add_value(CLI::App& app, const std::string& name, const char* kind, Value& value, Parse parse,
               const char* help) {
  const CLI::callback_t store = [&value, parse, name](const CLI::results_t& given) {
    try {
      if (given.back().empty()) throw UsageError("must not be empty");
      value = parse(given.back());
      return true;
    } catch (const UsageError& problem) {
      throw UsageError(fmt::format("{}: {}", name, problem.what()));
    }
  };
  CLI::Option* option = app.add_option(name, store, help)->type_name(kind);
  if (name.starts_with('-')) option->take_last();
}

std::string as_is(const std::string& text) { return text; }

void add_param_flags(CLI::App& app, ParamFlags& flags) {
  const std::string presets = fmt::format(
      "auto, {}, a saved preset, a TOML file or a film that sandreel made. The default is auto, which picks "
      "one by the footage",
      fmt::join(preset_names(), ", "));
  add_value(app, "--preset", "NAME|FILE", flags.look.preset, preset_meant_by, presets.c_str());
  app.add_option("--set", flags.look.settings, "Set a parameter; 'sandreel params' lists them")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  add_value(app, "--particles", "N", flags.particles, as_is, "The same as --set particles=N");
}

void add_threads_flag(CLI::App& app, std::optional<int>& threads) {
  add_value(app, "--threads", "N", threads, integer_from(1, 1024), "Threads for the simulation");
}

void add_solver_flag(CLI::App& app, SolverChoice& solver) {
  add_value(app, "--solver", "auto|cpu|gpu", solver, parse_solver,
            "What simulates the particles. The window's default is auto: the GPU only if the CPU cannot play "
            "the count. Otherwise it is cpu");
}

void add_shared_flags(CLI::App& app, RunOptions& options, ParamFlags& flags) {
  add_value(app, "--text", "WORDS", flags.text, as_is, "Draw these words, in place of a video");
  add_value(app, "--font", "NAME", flags.font, as_is, "The font of --text, such as 'DejaVu Serif Bold'");
  add_value(app, "--sound", "FILE|mic", flags.sound, as_is,
            "The sound, in place of the source's own. In the window, mic listens to the microphone, and "
            "mic:NAME picks one");
  add_param_flags(app, flags);
  add_value(app, "--start", "TIME", options.start, parse_time, "Where to begin, as 83.5, 1:23.5 or 1m30s");
  add_value(app, "--duration", "TIME", options.duration, parse_duration, "How long to play or render");
  add_value(app, "--video-track", "N", options.tracks.picture, integer_from(1, 1000),
            "Which of the file's pictures to use, from 1");
  add_value(app, "--sound-track", "N", options.tracks.sound, integer_from(1, 1000),
            "Which of its sound tracks, from 1");
  add_value(app, "--size", "WxH", options.size, parse_size,
            "The size of the window or of the output; or 1080p, or 4k");
  add_value(app, "--dump", "FILE|-", options.dump, as_is,
            "Write the particles of each frame as a LAMMPS dump; a .gz is compressed");
  add_value(app, "--renderer", "auto|gl|cpu", options.renderer, parse_renderer, "What draws the particles");
  add_solver_flag(app, options.solver);
  add_threads_flag(app, options.threads);
  add_value(
      app, "--seed", "N", options.seed, [](auto& text) { return parse_integer(text, 0, 1e15); },
      "Picks the grains' sizes, shades and birthplaces");
  app.add_flag_callback(
      "--mirror", [&options] { options.mirror = true; }, "Swap left and right, as is done for a camera");
  app.add_flag_callback(
      "--no-mirror", [&options] { options.mirror = false; }, "Do not mirror a camera");
  app.add_flag("--force", options.force, "Replace files that exist");
  add_value(app, "--fps", "N", options.fps, parse_rate, "Frames a second in the file that is written");
  add_value(app, "--quality", "1..100", options.quality, integer_from(1, 100),
            "Of the file that is written; 70 by default");
}

/// All but the first are taken as CLI11's extras, since in a list it would split a name in square brackets.
void add_videos(CLI::App& app, PlayOptions& options) {
  add_value(app, "VIDEO", "...", options.video, without_file_scheme,
            "Videos, pictures, songs, folders, links, a camera, or - for standard input; without one, the "
            "built-in demo");
  app.allow_extras()->callback([&app, &options] {
    std::vector<std::filesystem::path>& names = options.source.names;
    const auto add = [&](const std::filesystem::path& word) {
      std::ranges::copy(names_matching(word), std::back_inserter(names));
    };
    if (options.video) add(*options.video);
    bool options_ended = false;
    for (const std::string& word : app.remaining()) {
      if (word == "--" && !std::exchange(options_ended, true)) continue;
      if (word.empty() || (!options_ended && word.size() > 1 && word.starts_with('-')))
        throw CLI::ExtrasError(std::vector<std::string>{word});
      add(without_file_scheme(word));
    }
  });
}

void add_play_flags(CLI::App& app, PlayOptions& options) {
  add_videos(app, options);
  app.add_flag("--resume", options.resume,
               "Open what was last open: the source, its position, the show and the views");
  app.add_flag("--fullscreen", options.fullscreen, "Start in fullscreen");
  app.add_flag("--no-panel", options.no_panel, "Start with the panel and the timeline hidden");
  app.add_flag("--loop", options.loop, "Start again at the end");
  app.add_flag("--mute", options.mute, "Start with the sound off");
  app.add_flag("--exit-at-end", options.exit_at_end, "Quit at the end");
  add_value(app, "--record", "FILE", options.record, as_is,
            "Record the picture and the sound from the start");
  app.add_flag("--record-panel", options.record_panel, "Record the whole window, with its controls");
  add_value(
      app, "--ui-scale", "N", options.ui_scale,
      [](auto& text) { return to_float(parse_within(text, 0.5, 4)); },
      "The size of the controls; it follows the screen's density by default");
  add_value(app, "--midi", "NAME", options.controllers.midi, as_is,
            "Listen to the MIDI device that has this in its name");
  add_value(app, "--osc", "[HOST:]PORT", options.controllers.osc, parse_endpoint,
            "Listen for OSC on this UDP port; on 127.0.0.1, for this machine alone, unless a host is given");
  add_value(app, "--stats", "FILE", options.stats, as_is, "On quitting, write playback statistics as JSON");
}

void add_render_flags(CLI::App& app, RenderOptions& options) {
  add_value(app, "VIDEO", "", options.video, without_file_scheme,
            "A video, a picture, a song, a link, a camera, or - for standard input; without one, the "
            "built-in demo");
  add_value(
      app, "-o,--output", "FILE", options.output, as_is,
      "The .mp4, .mov, .mkv, .webm or .gif to write, a .png to number, or - for Matroska on standard output");
  app.add_flag("--fill", options.fill, "Crop the picture to fill --size, instead of fitting it inside");
  app.add_flag("--transparent", options.transparent, "Leave out the background, in a .png, .mov or .webm");
  add_value(app, "--target-size", "SIZE", options.target_bytes, parse_bytes,
            "Keep the file under a size, such as 10MB");
}

void check_film_flags(const RunOptions& options, const std::optional<std::filesystem::path>& film) {
  if (film && film_format(*film) == FilmFormat::kGif && options.fps > kFastestGif)
    throw UsageError(fmt::format("--fps: a GIF plays at most {} frames a second", kFastestGif));
}

void check_alpha(const RenderOptions& options) {
  if (!options.transparent) return;
  if (!options.output) throw UsageError("--transparent needs -o with a .png, .mov or .webm");
  if (!carries_alpha(film_format(*options.output)))
    throw UsageError(fmt::format("{}: this format cannot hold transparency; use .png, .mov or .webm",
                                 options.output->string()));
  if (options.target_bytes && film_format(*options.output) == FilmFormat::kMov)
    throw UsageError("--target-size cannot limit ProRes; use .webm, or a lower --quality");
}

void add_bench_flags(CLI::App& app, BenchOptions& options) {
  add_value(app, "--law", "linear|hertz", options.scene.law, parse_law,
            "Linear contacts (the default), or Hertz-Mindlin ones with friction");
  add_value(app, "--nx", "N", options.scene.columns, integer_from(1, 20000),
            "Grains in a row; 240 by default");
  add_value(app, "--ny", "N", options.scene.rows, integer_from(1, 20000), "Rows; 208 by default");
  add_value(app, "--steps", "N", options.steps, integer_from(1, 1000000000), "Time steps; 2000 by default");
  add_threads_flag(app, options.threads);
  add_solver_flag(app, options.solver);
  app.add_flag("--json", options.json, "Print the result as JSON");
}

void set_look(PresetChoice look, RunOptions& options) {
  options.preset = look.open();
  options.params = look.applied_to(options.preset.params);
  options.look = std::move(look);
}

/// What follows "mic" and any colon, if --sound names a microphone.
std::optional<std::string> microphone_named(const ParamFlags& flags) {
  const std::string word = lower_case(flags.sound.value_or(""));
  if (word == "mic") return "";
  return flags.sound && word.starts_with("mic:") ? std::optional(flags.sound->substr(4)) : std::nullopt;
}

/// The preset comes first, then --set and then --particles, whatever their order on the command line.
void apply_flags(ParamFlags flags, RunOptions& options) {
  if (flags.particles) flags.look.settings.push_back("particles=" + *flags.particles);
  set_look(flags.look, options);
  if (flags.text && options.video)
    throw UsageError("--text is in place of a video, so give only one of them");
  if (flags.font && !flags.text) throw UsageError("--font needs --text");
  if (flags.text) options.title = {*flags.text, flags.font.value_or("")};
  if (flags.sound && !microphone_named(flags)) options.sound = without_file_scheme(*flags.sound);
}

/// Takes what was last open. A preset of the call's own replaces its look, and settings go over that.
void resume(PlayOptions& options) {
  if (!options.source.demo() || options.start > 0 || options.duration || options.tracks.picture ||
      options.tracks.sound || options.mirror)
    throw UsageError(
        "--resume plays the last source as it was, so give no video, text, range, track or mirror");
  std::optional<Session> last = last_session();
  if (!last) throw Error("there is nothing to resume, as no window has had anything open");
  options.source = last->source;
  if (options.sound || options.microphone) {
    options.source.choices.sound = options.sound;
    options.source.choices.tracks.sound.reset();
  }
  options.position = last->position;
  options.views = last->views;
  options.count = last->count;
  if (!options.look.preset.empty()) return;
  std::ranges::copy(options.look.settings, std::back_inserter(last->look.settings));
  try {
    set_look(last->look, options);
  } catch (const Error& problem) {
    print_message(fmt::format("the last look cannot be opened: {}", problem.what()));
  }
}

void set_manners(CLI::App& app) {
  app.option_defaults()->ignore_case();
  app.allow_windows_style_options(false);  // a word that begins with a slash is a path
}

/// `words` begin with the command's name. Returns false if they asked for help or the version.
bool parse(CLI::App& app, std::span<const char* const> words) {
  try {
    app.parse(count_of(words), words.data());
    return true;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError& problem) {
    if (app.get_name() == "sandreel" && std::ranges::count(words, std::string_view("-o")) > 0)
      throw UsageError("-o is for the render command, as in 'sandreel render VIDEO -o FILE'");
    if (const std::vector<std::string> extras = app.remaining();
        app.get_name() == "sandreel render" && extras.size() == 1 && !extras[0].starts_with('-'))
      throw UsageError(fmt::format(
          "render takes one source, and '{}' is a second; a song goes with --sound FILE", extras[0]));
    throw UsageError(fmt::format("{}; see '{} --help'", problem.what(), app.get_name()));
  }
}

std::optional<Options> parse_play(std::span<const char* const> words) {
  PlayOptions options;
  options.solver = SolverChoice::kAuto;
  ParamFlags flags;
  CLI::App app("Plays a video as a live simulation of sand, with its sound.", "sandreel");
  set_manners(app);

  app.set_version_flag("--version", "sandreel " SANDREEL_VERSION);
  app.footer(
      "Commands, each with its own --help:\n"
      "  sandreel render VIDEO -o FILE   write a video of the simulation\n"
      "  sandreel params                 print every parameter\n"
      "  sandreel bench                  time the solver\n\nKeys:\n" +
      describe_keys());
  add_shared_flags(app, options, flags);
  add_play_flags(app, options);
  if (!parse(app, words)) return std::nullopt;
  check_film_flags(options, options.record);
  apply_flags(flags, options);
  options.source.title = options.title;
  options.source.choices = {options.tracks, options.mirror, options.start, options.duration, options.sound};
  options.microphone = microphone_named(flags);
  if (options.microphone && options.tracks.sound)
    throw UsageError("--sound-track: a microphone has no tracks");
  if (options.resume) resume(options);
  if (options.exit_at_end) options.source.choices.still_length = still_seconds(options.params, options.start);
  return options;
}

std::optional<Options> parse_render(std::span<const char* const> words) {
  RenderOptions options;
  ParamFlags flags;
  CLI::App app("Simulates every frame of a video and writes a file. It needs no display.", "sandreel render");
  set_manners(app);
  add_render_flags(app, options);
  add_shared_flags(app, options, flags);
  if (!parse(app, words)) return std::nullopt;
  if (!options.output && !options.dump)
    throw UsageError("render needs somewhere to write: give -o FILE or --dump FILE");
  if (options.target_bytes && (!options.output || film_format(*options.output) == FilmFormat::kPngs))
    throw UsageError("--target-size needs -o with a video file or a GIF");
  check_film_flags(options, options.output);
  check_alpha(options);
  if (microphone_named(flags))
    throw UsageError(
        "--sound mic: a render does not keep to real time; use 'sandreel --sound mic --record FILE'");
  apply_flags(flags, options);
  return options;
}

std::optional<Options> parse_params(std::span<const char* const> words) {
  ParamFlags flags;
  CLI::App app("Prints every parameter, as a commented preset file.", "sandreel params");
  set_manners(app);
  add_param_flags(app, flags);
  if (!parse(app, words)) return std::nullopt;
  RunOptions options;
  apply_flags(flags, options);
  return options.params;
}

std::optional<Options> parse_bench(std::span<const char* const> words) {
  BenchOptions options;
  CLI::App app("Times the solver on a box of stirred grains.", "sandreel bench");
  set_manners(app);
  add_bench_flags(app, options);
  if (!parse(app, words)) return std::nullopt;
  if (options.scene.columns * options.scene.rows > kMaxBenchGrains)
    throw UsageError(fmt::format("--nx times --ny must be at most {}", kMaxBenchGrains));
  return options;
}

}  // namespace

std::optional<Options> parse_options(int argc, const char* const* argv) {
  const std::span words(argv, static_cast<std::size_t>(argc));
  // Only the first word can be a command, so that a file may have any name after it, or after "--".
  std::error_code ignored;
  const std::string first = argc > 1 ? argv[1] : "";
  const std::string command = std::filesystem::exists(first, ignored) ? first : lower_case(first);
  if (command == "render") return parse_render(words.subspan(1));
  if (command == "params") return parse_params(words.subspan(1));
  if (command == "bench") return parse_bench(words.subspan(1));
  return parse_play(words);
}

}  // namespace sandreel
