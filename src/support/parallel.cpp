#include "support/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <future>
#include <utility>

#include "support/wall_clock.hpp"

namespace sandreel {
namespace {
constexpr auto kParallelism = tbb::global_control::max_allowed_parallelism;

int allowed_threads() { return static_cast<int>(tbb::global_control::active_value(kParallelism)); }

/// While this thread is traced: the seconds so far that other cores could have taken over.
thread_local double* shareable_seconds = nullptr;

}  // namespace

void share_loop(int count, int min_piece, Sharing sharing, const std::function<void(int, int)>& work) {
  assert(count > 0 && min_piece > 0);
  if (count < 2 * min_piece) return work(0, count);
  if (shareable_seconds != nullptr) {
    const double before = *shareable_seconds - wall_time();
    work(0, count);
    *shareable_seconds = before + wall_time();
    return;
  }
  const int pieces = std::min(allowed_threads(), count / min_piece);
  if (pieces == 1) return work(0, count);
  if (sharing == Sharing::kBalanced) {
    // A range is split only while it is longer than its grain.
    return tbb::parallel_for(tbb::blocked_range(0, count, 2 * min_piece - 1),
                             [&](const tbb::blocked_range<int>& piece) { work(piece.begin(), piece.end()); });
  }
  const auto cut = [&](int piece) { return static_cast<int>(std::int64_t{count} * piece / pieces); };
  // The static partitioner gives a thread the same piece each time, which keeps it in that core's cache.
  tbb::parallel_for(
      0, pieces, [&](int piece) { work(cut(piece), cut(piece + 1)); }, tbb::static_partitioner{});
}

void concurrently(const std::function<void()>& here, const std::function<void()>& elsewhere) {
  if (shareable_seconds != nullptr) {
    const double began = wall_time();
    const double serial = std::max(trace_serial_seconds(here), trace_serial_seconds(elsewhere));
    *shareable_seconds += wall_time() - began - serial;
    return;
  }
  if (allowed_threads() == 1) {
    here();
    return elsewhere();
  }
  // Neither may throw through oneTBB, which would cancel the other's loops half done.
  std::packaged_task<void()> first(here);
  std::packaged_task<void()> second(elsewhere);
  tbb::task_group group;
  group.run([&] { second(); });
  // Or a loop that waits for its other pieces might take up `elsewhere`, and hold `here` back.
  tbb::this_task_arena::isolate([&] { first(); });
  group.wait();
  first.get_future().get();
  second.get_future().get();
}

void run_in_background(const std::function<void()>& work) {
  tbb::task_arena(std::max(available_cores() / 2, 1), 1, tbb::task_arena::priority::low).execute(work);
}

double trace_serial_seconds(const std::function<void()>& work) {
  struct Restorer {
    double* outer;
    ~Restorer() { shareable_seconds = outer; }
  };
  double shareable = 0;
  const Restorer restorer{std::exchange(shareable_seconds, &shareable)};
  const double began = wall_time();
  work();
  return wall_time() - began - shareable;
}

int available_cores() { return tbb::info::default_concurrency(); }

struct ThreadLimit::Control : tbb::global_control {
  using global_control::global_control;
};

ThreadLimit::ThreadLimit(int threads) : control_(std::make_unique<Control>(kParallelism, threads)) {}
ThreadLimit::~ThreadLimit() = default;

}  // namespace sandreel
