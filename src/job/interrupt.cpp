#include "job/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <ctime>

namespace sandreel {
namespace {

constexpr std::time_t kEchoSeconds = 1;

std::atomic<std::time_t> asked_at = 0;

/// One act may send a signal twice, as closing a terminal does.
void on_signal(int number) {
  const std::time_t now = std::time(nullptr);
  std::time_t first = 0;
  if (asked_at.compare_exchange_strong(first, now) || now <= first + kEchoSeconds) return;
  (void)std::signal(number, SIG_DFL);
  (void)std::raise(number);
}

}  // namespace

void catch_interrupts() {
  (void)std::signal(SIGINT, on_signal);
  (void)std::signal(SIGTERM, on_signal);
  if (std::signal(SIGHUP, on_signal) == SIG_IGN) (void)std::signal(SIGHUP, SIG_IGN);  // as under nohup
  (void)std::signal(SIGPIPE, SIG_IGN);
  (void)std::signal(SIGXFSZ, SIG_IGN);
}

bool interrupted() { return asked_at != 0; }

}  // namespace sandreel
