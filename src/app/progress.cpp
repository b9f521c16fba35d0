#include "app/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#include "support/text.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {

Progress::Progress(double total)
    : total_(total), began_(wall_time()), last_told_(began_), terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::update(double done) {
  const double now = wall_time();
  if (now - last_told_ < (terminal_ ? 0.25 : 10)) return;
  last_told_ = now;
  const double speed = done / (now - began_);
  std::string line = fmt::format("rendered {}", format_time(done));
  if (std::isfinite(total_)) {
    line += fmt::format(" of {}, {} left", format_time(total_), format_time((total_ - done) / speed));
  }
  line += fmt::format(", at {:.2f}x", speed);
  showing_ = terminal_;
  (void)std::fputs((terminal_ ? "\r" + line + "\033[K" : line + "\n").c_str(), stderr);
}

void Progress::clear() {
  if (std::exchange(showing_, false)) (void)std::fputs("\r\033[K", stderr);
}

}  // namespace sandreel
