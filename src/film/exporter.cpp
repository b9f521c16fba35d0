#include "film/exporter.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "platform/output_file.hpp"
#include "platform/system.hpp"
#include "support/channel.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

namespace fs = std::filesystem;

/// Numbered pictures get a new folder of their own.
fs::path in_own_folder(const fs::path& path) {
  const fs::path wanted = fs::path(path).replace_extension();
  const std::optional<fs::path> folder = take_free_name(wanted, make_folder);
  if (!folder) throw write_error(wanted);
  return *folder / "frame.png";
}

void remove_pictures(const fs::path& path) {
  std::error_code ignored;
  for (const fs::path& name : NumberedNames(path).existing()) fs::remove(name, ignored);
  fs::remove(path.parent_path(), ignored);
}

}  // namespace

void Exporter::start(const RenderOptions& options, const Video& video) {
  if (job_.valid()) return messages_.echo("An export is running already");
  messages_.hint(fmt::format("Exporting to {}. The Record tab has its settings, and Cancel.",
                             options.output.value().string()));
  control_ = RenderControl::kContinue;
  fraction_ = 0;
  job_ = std::async(std::launch::async, &Exporter::render, this, options, video);
}

RenderResult Exporter::render(RenderOptions options, const Video& video) {
  fs::path& output = options.output.value();
  const bool numbered = film_format(output) == FilmFormat::kPngs;
  if (numbered) output = in_own_folder(output);
  RenderResult result;
  lower_thread_priority();
  run_in_background([&] {
    result = run_render(
        options, video, [this](const RenderProgress& now) { fraction_ = to_float(now.done / now.total); },
        [this] { return control_.load(); });
  });
  if (numbered && result.name.empty()) remove_pictures(output);
  return result;
}

void Exporter::stop(RenderControl control) {
  RenderControl running = RenderControl::kContinue;
  control_.compare_exchange_strong(running, control);
}

void Exporter::finish() {
  stop(RenderControl::kFinishNow);
  if (job_.valid()) job_.wait();
  update();
}

void Exporter::update() {
  if (!ready(job_)) return;
  try {
    const RenderResult result = job_.get();
    if (result.name.empty()) return messages_.echo("The export was cancelled");
    for (const std::string& warning : result.warnings) messages_.error("warning: " + warning);
    messages_.info(fmt::format("exported {}{:.1f} s to {} ({})", result.stopped ? "the first " : "",
                               result.seconds, result.name, format_bytes(static_cast<double>(result.bytes))));
  } catch (const std::exception& problem) {
    messages_.error(fmt::format("the export failed: {}", problem.what()));
  }
}

std::optional<float> Exporter::progress() const {
  if (!job_.valid()) return std::nullopt;
  return fraction_.load();
}

}  // namespace sandreel
