#include "platform/quitting.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>
#include <utility>

#include "support/messages.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

// Seconds.
constexpr double kFinishingTime = 1.1;
constexpr double kClosingTime = 0.6;
constexpr double kEchoTime = 2;

constexpr double kNever = -1;
std::atomic<double> requested_at = kNever;
static_assert(std::atomic<double>::is_always_lock_free, "a signal handler sets it");

bool requested_before(double seconds) { return quit_requested() && wall_time() > requested_at + seconds; }

/// One action may send a signal twice, as closing a terminal does.
void on_signal(int number) {
  if (!requested_before(kEchoTime)) return request_quit();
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

void request_quit() {
  double never = kNever;
  requested_at.compare_exchange_strong(never, wall_time());
}

bool quit_requested() { return requested_at != kNever; }

bool quit_overdue() { return requested_before(kFinishingTime); }

void exit_soon(std::string failure) {
  std::thread([text = std::move(failure)] {
    std::this_thread::sleep_for(std::chrono::duration<double>(kClosingTime));
    if (!text.empty()) print_message(text);
    std::_Exit(text.empty() ? EXIT_SUCCESS : EXIT_FAILURE);
  }).detach();
}

}  // namespace sandreel
