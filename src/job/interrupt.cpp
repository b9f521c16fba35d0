#include "job/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace sandreel {
namespace {

std::atomic<bool> asked_to_stop = false;

void on_signal(int number) {
  asked_to_stop = true;
  (void)std::signal(number, SIG_DFL);
}

}  // namespace

void catch_interrupts() {
  (void)std::signal(SIGINT, on_signal);
  (void)std::signal(SIGTERM, on_signal);
  if (std::signal(SIGHUP, on_signal) == SIG_IGN) (void)std::signal(SIGHUP, SIG_IGN);  // as under nohup
  (void)std::signal(SIGPIPE, SIG_IGN);
  (void)std::signal(SIGXFSZ, SIG_IGN);
}

bool interrupted() { return asked_to_stop; }

}  // namespace sandreel
