#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#include "app/commands.hpp"
#include "film/options.hpp"
#include "film/render.hpp"
#include "platform/system.hpp"
#include "support/error.hpp"
#include "support/messages.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

std::string bar(double share) {
  constexpr int kWidth = 24;
  const int filled = static_cast<int>(share * kWidth);
  return fmt::format("[{:#<{}}{:-<{}}] ", "", filled, "", kWidth - filled);
}

/// Tells on standard error how far a render has come: as a bar on a terminal, and in lines otherwise.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void update(const RenderProgress& progress);

  /// Takes the line off a terminal, to make room for a message.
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
    print_message("it came out over the target size, and is made again with less");
    began_ = now;
  }
  if (progress.done == 0 || now - last_told_ < (terminal_ ? 0.25 : 5)) return;
  last_told_ = now;
  const double speed = progress.done / (now - began_);
  std::string line = fmt::format("rendered {}", format_time(progress.done));
  if (std::isfinite(progress.total)) {
    const double share = std::clamp(progress.done / progress.total, 0.0, 1.0);
    line = fmt::format("{}{} of {}, {} left", terminal_ ? bar(share) : "", line, format_time(progress.total),
                       format_time((progress.total - progress.done) / speed));
  }
  line += fmt::format(", at {:.2f}x", speed);
  showing_ = terminal_;
  (void)std::fputs((terminal_ ? "\r" + line + "\033[K" : line + "\n").c_str(), stderr);
}

void Progress::clear() {
  if (std::exchange(showing_, false)) (void)std::fputs("\r\033[K", stderr);
}

}  // namespace

void render(const RenderOptions& options) {
  const Video video = open_input(options);
  check_outputs(options, options.output);
  const ThreadLimit threads(options.threads.value_or(available_cores()));
  Progress progress;
  Messages messages;
  const Rendered rendered = run_render(options, video, [&](const RenderProgress& now) {
    for (const Limit& limit : now.limits) messages.warn_once(limit.name, advise(limit));
    progress.update(now);
    return interrupted() ? Verdict::kFinishNow : Verdict::kGoOn;
  });
  progress.clear();
  if (!rendered.warning.empty()) print_message("warning: " + rendered.warning);
  if (rendered.stopped) {
    throw Error(fmt::format("stopped early, after {:.1f} s of the video{}", rendered.seconds,
                            rendered.name.empty() ? "" : ", which are in " + rendered.name));
  }
  if (rendered.name.empty()) return;
  print_message(fmt::format("rendered {:.1f} s to {} ({})", rendered.seconds, rendered.name,
                            format_bytes(static_cast<double>(rendered.bytes))));
}

}  // namespace sandreel
