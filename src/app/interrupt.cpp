#include "app/interrupt.hpp"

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
  (void)std::signal(SIGPIPE, SIG_IGN);
}

bool interrupted() { return asked_to_stop; }

}  // namespace sandreel
