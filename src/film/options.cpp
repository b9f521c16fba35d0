#include "film/options.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <future>
#include <vector>

#include "media/open.hpp"
#include "platform/input_names.hpp"
#include "platform/output_file.hpp"
#include "platform/quitting.hpp"
#include "support/error.hpp"
#include "support/messages.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

struct Output {
  std::filesystem::path path;
  bool numbered = false;
};

bool holds_anything(const std::filesystem::path& path) {
  const FileStatus file = status_of(path);
  return file.kind == FileKind::kRegular && file.size > 0;
}

void add_film(const std::filesystem::path& path, std::vector<Output>& outputs) {
  if (film_format(path) != FilmFormat::kPngs) return outputs.push_back({path});
  for (const std::filesystem::path& name : NumberedNames(path).existing()) outputs.push_back({name, true});
}

FileSet input_files(const RunOptions& options, std::span<const std::filesystem::path> more_inputs) {
  FileSet inputs;
  const auto add = [&](const std::filesystem::path& name) {
    if (is_pipe(name)) return;
    if (name == "-") return inputs.add(status_of(standard_input()));
    for (const std::filesystem::path& path : files_named(name)) inputs.add(path);
  };
  std::ranges::for_each(more_inputs, add);
  if (options.video) add(*options.video);
  if (options.sound) add(*options.sound);
  return inputs;
}

}  // namespace

std::string still_opening(const std::filesystem::path& path) {
  if (is_link(path)) return input_name(path) + ": loading";
  if (is_pipe(path)) return fmt::format("{}: waiting for a program to write a video to it", input_name(path));
  return fmt::format("{}: waiting for it to open, as it is large or slow to read", path.string());
}

void check_start(const Video& video, double start) {
  if (!video.duration || start < *video.duration) return;
  throw file_error(
      (video.still && video.sound_file ? *video.sound_file : video.file).name(),
      fmt::format("--start {} is past its end, at {}", format_time(start), format_time(*video.duration)));
}

Video open_input(const RunOptions& options) {
  InputRequest request{options.video, options.title, options.sound, options.tracks, options.mirror};
  if (options.size) request.aspect = to_float(options.size->width) / to_float(options.size->height);
  std::future<Video> opening =
      std::async(std::launch::async, [&] { return open_requested(request, quit_requested); });
  if (opening.wait_for(std::chrono::duration<double>(kLongestSilence)) == std::future_status::timeout)
    print_message(still_opening(options.video.value_or(options.sound.value_or("demo"))));
  Video video = opening.get();
  check_start(video, options.start);
  return video;
}

void choose_preset(RunOptions& options, const Video& video) {
  const std::optional<Footage> footage = options.look.automatic() ? footage_of(video) : std::nullopt;
  if (!footage) return;
  if (!quit_requested()) print_message(describe_choice(*footage));
  options.preset = options.look.open(*footage);
  options.params = options.look.applied_to(options.preset.params);
}

FileSet check_outputs(const RunOptions& options, const std::optional<std::filesystem::path>& film,
                      const std::optional<std::filesystem::path>& stats,
                      std::span<const std::filesystem::path> more_inputs) {
  const FileSet inputs = input_files(options, more_inputs);
  std::vector<Output> outputs;
  if (options.dump) outputs.push_back({*options.dump});
  if (stats) outputs.push_back({*stats});
  if (film) add_film(*film, outputs);
  FileSet replaceable;
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    for (auto earlier = outputs.begin(); earlier != output && !earlier->numbered; ++earlier) {
      if (same_file(earlier->path, output->path))
        throw UsageError(fmt::format("{}: is named for two outputs", output->path.string()));
    }
    if (output->path == "-") continue;
    if (inputs.holds(output->path)) {
      throw file_error(output->path, "is the input, and will not be replaced");
    }
    if (is_stream(output->path)) continue;
    replaceable.add(output->path);  // before the look at its size, so that any later change counts
    if (!options.force && holds_anything(output->path)) {
      throw file_error(output->path, "exists already; add --force to replace it");
    }
  }
  return replaceable;
}

}  // namespace sandreel
