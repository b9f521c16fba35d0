#include "platform/quitting.hpp"

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>
#include <utility>

#include "platform/system.hpp"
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

}  // namespace

// One action may send a signal twice, as closing a terminal does.
void catch_interrupts() {
  on_interrupts([] {
    request_quit();
    return !requested_before(kEchoTime);
  });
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
    if (!text.empty()) report_failure(text);
    std::_Exit(text.empty() ? EXIT_SUCCESS : EXIT_FAILURE);
  }).detach();
}

}  // namespace sandreel
