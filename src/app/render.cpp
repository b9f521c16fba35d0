#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#include "app/commands.hpp"
#include "film/options.hpp"
#include "film/plan.hpp"
#include "film/render.hpp"
#include "platform/quitting.hpp"
#include "platform/system.hpp"
#include "support/error.hpp"
#include "support/messages.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

std::string bar(double fraction) {
  constexpr int kWidth = 24;
  const int filled = static_cast<int>(fraction * kWidth);
  return fmt::format("[{:#<{}}{:-<{}}] ", "", filled, "", kWidth - filled);
}

/// Shows a render's progress on standard error: as a bar on a terminal, and in lines otherwise.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void update(const RenderProgress& progress);

  /// Erases the bar, to make room for a message.
  void clear();

 private:
  int attempt_ = 1;
  double began_;
  double last_told_;
  bool terminal_;
  bool showing_ = false;
};

Progress::Progress() : began_(wall_time()), last_told_(began_), terminal_(stderr_is_terminal()) {}

void Progress::update(const RenderProgress& progress) {
  const double now = wall_time();
  if (std::exchange(attempt_, progress.attempt) != progress.attempt) {
    clear();
    print_message("the file is over the target size, so it is rendered again, smaller");
    began_ = now;
  }
  if (progress.done == 0 || now - last_told_ < (terminal_ ? 0.25 : 5)) return;
  last_told_ = now;
  const double speed = progress.done / (now - began_);
  std::string line = fmt::format("rendered {}", format_time(progress.done));
  if (std::isfinite(progress.total)) {
    const double fraction = std::clamp(progress.done / progress.total, 0.0, 1.0);
    line = fmt::format("{}{} of {}, {} left", terminal_ ? bar(fraction) : "", line,
                       format_time(progress.total), format_time((progress.total - progress.done) / speed));
  }
  line += fmt::format(", at {:.2f}x", speed);
  showing_ = terminal_;
  (void)std::fputs((terminal_ ? "\r" + line + "\033[K" : line + "\n").c_str(), stderr);
}

void Progress::clear() {
  if (std::exchange(showing_, false)) (void)std::fputs("\r\033[K", stderr);
}

}  // namespace

void render(RenderOptions options) {
  const Video video = open_input(options);
  options.replaceable = check_outputs(options, options.output);
  choose_preset(options, video);
  if (!options.look.sets("particles") && !options.preset.gives_count)
    count_for_film(options, options.preset.params, video.aspect);
  if (video.still && options.look.pours_in(options.title.has_value()) &&
      options.params.opening == Opening::kFormed)
    options.params.opening = Opening::kPour;
  const ThreadLimit threads(options.threads.value_or(available_cores()));
  Progress progress;
  Messages messages;
  const RenderResult result = run_render(
      options, video,
      [&](const RenderProgress& now) {
        for (const Limit& limit : now.limits) messages.warn_once(limit.name, advise(limit));
        progress.update(now);
      },
      [] { return quit_requested() ? RenderControl::kFinishNow : RenderControl::kContinue; });
  progress.clear();
  for (const std::string& warning : result.warnings) print_message("warning: " + warning);
  if (result.stopped) {
    throw Error(fmt::format("stopped early, after {:.1f} s of the video{}", result.seconds,
                            result.name.empty() ? "" : ", which are in " + result.name));
  }
  if (result.name.empty()) return;
  print_message(fmt::format("rendered {:.1f} s to {} ({})", result.seconds, result.name,
                            format_bytes(static_cast<double>(result.bytes))));
}

}  // namespace sandreel
