#include "viewer/render_call.hpp"

#include <SDL_clipboard.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <vector>

#include "film/names.hpp"
#include "film/plan.hpp"
#include "params/preset.hpp"
#include "platform/files.hpp"
#include "platform/input_names.hpp"
#include "platform/link_text.hpp"
#include "platform/system.hpp"
#include "store/presets.hpp"
#include "support/error.hpp"

namespace sandreel {
namespace {

/// Whether it is more than a built-in preset with settings.
bool needs_file(const Params& show) {
  return !show.cues.empty() || std::ranges::none_of(preset_names(), [&](const std::string& name) {
    return !saved_preset_file(name) && built_in_preset(name).follows == show.follows;
  });
}

PresetChoice shortest_look(const Params& wanted) {
  std::vector<PresetChoice> candidates;
  for (const std::string& name : preset_names()) {
    if (!saved_preset_file(name) && built_in_preset(name).follows == wanted.follows)
      candidates.push_back(choice_for(wanted, {name, {}, built_in_preset(name)}));
  }
  PresetChoice shortest =
      std::ranges::min(candidates, {}, [](const PresetChoice& look) { return look.settings.size(); });
  // Or the film's size would choose it.
  if (built_in_preset(shortest.preset).fines && !shortest.sets("particles"))
    shortest.settings.push_back(fmt::format("particles={}", wanted.particles));
  return shortest;
}

std::string input_word(const std::filesystem::path& name) {
  return without_secrets((is_link(name) || name == "-" ? name : tidy_path(name)).string());
}

std::vector<std::string> source_words(const RenderOptions& options) {
  std::vector<std::string> words;
  if (options.video) words.push_back(input_word(*options.video));
  if (options.video && options.mirror) words.emplace_back(*options.mirror ? "--mirror" : "--no-mirror");
  if (options.sound) words.insert(words.end(), {"--sound", input_word(*options.sound)});
  return words;
}

bool has_secrets(const std::optional<std::filesystem::path>& name) {
  return name && without_secrets(name->string()) != name->string();
}

double to_milliseconds(double seconds) { return std::round(seconds * 1000) / 1000; }

}  // namespace

PlayRange export_range(const Playback& playback) {
  const PlayControls controls = playback.transport().controls;
  const PlayRange played = playback.input().range;
  if (!controls.mark_a || !playback.source().info().seekable) return played;
  return {*controls.mark_a,
          controls.mark_b.value_or(played.end > *controls.mark_a ? played.end : PlayRange{}.end)};
}

RenderOptions export_options(const Document& document, const ExportSettings& film, const Playback& playback,
                             std::uint64_t seed, std::shared_ptr<Device> gpu) {
  const Video& video = playback.input().video;
  RenderOptions options;

  options.params = document.merged_show();
  options.transparent = film.transparent;
  options.title = document.source().title;
  options.seed = seed;
  options.renderer = RendererChoice::kCpu;  // OpenGL is the window's
  options.solver = gpu ? SolverChoice::kGpu : SolverChoice::kCpu;
  options.gpu = std::move(gpu);
  options.video = playback.input().path;
  options.sound = document.source().choices.sound;
  options.tracks = video.tracks;
  options.mirror = document.source().choices.mirror;
  options.output = default_name(video.file.name(), film.extension);
  const FilmFormat format = film_format(*options.output);

  const PlayRange range = export_range(playback);
  options.start = to_milliseconds(range.start);
  if (std::isfinite(range.end)) options.duration = to_milliseconds(range.end - range.start);

  if (film.aspect != 0 || film.short_side != 0 || options.title) {
    options.size = film_size(film.aspect != 0 ? film.aspect : video.aspect,
                             film.short_side != 0 ? film.short_side : default_short_side(format));
  }
  options.fill = film.fill && film.aspect != 0;
  if (film.fps != 0) options.fps = format == FilmFormat::kGif ? std::min(film.fps, kFastestGif) : film.fps;
  if (film.megabytes != 0 && format != FilmFormat::kPngs) {
    options.target_bytes = film.megabytes * 1e6;
  } else if (film.quality != 0) {
    options.quality = film.quality;
  }
  // The document's copy of a built-in preset has the count that was found for this machine.
  const Preset& preset = document.preset();
  if (!document.count_given())
    count_for_film(options, preset.file ? preset.params : load_preset(preset.name), video.aspect);
  return options;
}

std::string render_call(const RenderOptions& options, const std::filesystem::path& show_file) {
  std::vector<std::string> words{"sandreel", "render"};
  const auto add = [&](const char* flag, const auto& value) {
    words.insert(words.end(), {flag, fmt::format("{}", value)});
  };
  std::ranges::copy(source_words(options), std::back_inserter(words));
  if (options.output) add("-o", options.output->filename().string());
  if (options.title) words.push_back("--text=" + options.title->words);
  if (options.title && !options.title->font.empty()) add("--font", options.title->font);
  if (!needs_file(options.params)) {
    const PresetChoice look = shortest_look(options.params);
    add("--preset", look.preset);
    for (const std::string& setting : look.settings) add("--set", setting);
    if (options.title && options.params.opening == Opening::kFormed) add("--set", "opening=formed");
  } else {
    add("--preset", show_file.string());
  }
  if (options.solver == SolverChoice::kGpu) add("--solver", "gpu");
  if (options.seed != RenderOptions{}.seed) add("--seed", options.seed);
  if (options.tracks.picture) add("--video-track", *options.tracks.picture);
  if (options.tracks.sound) add("--sound-track", *options.tracks.sound);

  if (options.start > 0) add("--start", options.start);
  if (options.duration) add("--duration", *options.duration);
  if (options.size) add("--size", fmt::format("{}x{}", options.size->width, options.size->height));
  if (options.fill) words.emplace_back("--fill");
  if (options.transparent) words.emplace_back("--transparent");
  if (options.fps) add("--fps", *options.fps);
  if (options.quality != kDefaultQuality) add("--quality", options.quality);
  if (options.target_bytes) add("--target-size", fmt::format("{}MB", *options.target_bytes / 1e6));
  std::ranges::transform(words, words.begin(), for_shell);
  return fmt::format("{}", fmt::join(words, " "));
}

void copy_call(const RenderOptions& options, Messages& messages) {
  const std::filesystem::path show_file =
      needs_file(options.params) ? dated_preset_path(user_folder("shows"), "show") : "";
  if (!show_file.empty()) save_preset(show_file, options.params);
  const std::string call = render_call(options, show_file);
  SDL_SetClipboardText(call.c_str());
  if (has_secrets(options.video) || has_secrets(options.sound))
    messages.info("the link's password and query are left out of the command; add them where it is run");
  messages.info("copied: " + call);
}

void start_export(const RenderOptions& options, const Input& input, Exporter& exporter) {
  if (input.blank) throw Error("there is nothing to export yet");
  if (input.video.file.feed)
    throw Error("a stream or a camera cannot be read again for an export; r records it");
  if (input.video.microphone) throw Error("a microphone cannot be heard again for an export; r records it");
  // Words are set again, in the film's shape.
  const bool has_words = options.title || input.video.song == Video::Song::kTitle;
  exporter.start(options, has_words && input.video.local() ? open_input(options) : input.video);
}

}  // namespace sandreel
