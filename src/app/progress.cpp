#include "app/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#include "support/text.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {

namespace {

std::string bar(double share) {
  constexpr int kWidth = 24;
  const int filled = static_cast<int>(share * kWidth);
  return fmt::format("[{:#<{}}{:-<{}}] ", "", filled, "", kWidth - filled);
}

}  // namespace

Progress::Progress() : began_(wall_time()), last_told_(began_), terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::update(const RenderProgress& progress) {
  const double now = wall_time();
  if (std::exchange(attempt_, progress.attempt) != progress.attempt) {
    clear();
    tell_user("it came out over the target size, and is made again with less");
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

}  // namespace sandreel
