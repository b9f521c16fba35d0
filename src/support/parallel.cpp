#include "support/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cassert>
#include <cstdint>

namespace sandreel {
namespace {
constexpr auto kParallelism = tbb::global_control::max_allowed_parallelism;
}

void parallel_for(int count, int min_piece, const std::function<void(int, int)>& work) {
  assert(count >= 0 && min_piece > 0);
  const auto threads = static_cast<int>(tbb::global_control::active_value(kParallelism));
  const int pieces = std::min(threads, count / min_piece);
  if (pieces <= 1) {
    if (count > 0) work(0, count);
    return;
  }
  const auto cut = [&](int piece) { return static_cast<int>(std::int64_t{count} * piece / pieces); };
  // The static partitioner gives a thread the same piece each time, which keeps it in that core's cache.
  tbb::parallel_for(
      0, pieces, [&](int piece) { work(cut(piece), cut(piece + 1)); }, tbb::static_partitioner{});
}

void balanced_for(int count, int min_piece, const std::function<void(int, int)>& work) {
  if (tbb::global_control::active_value(kParallelism) == 1) return parallel_for(count, min_piece, work);
  // A range is split only while it is longer than its grain.
  tbb::parallel_for(tbb::blocked_range(0, count, 2 * min_piece - 1),
                    [&](const tbb::blocked_range<int>& piece) { work(piece.begin(), piece.end()); });
}

void run_in_background(const std::function<void()>& work) {
  tbb::task_arena(std::max(available_cores() / 2, 1), 1, tbb::task_arena::priority::low).execute(work);
}

int available_cores() { return tbb::info::default_concurrency(); }

struct ThreadLimit::Control : tbb::global_control {
  using global_control::global_control;
};

ThreadLimit::ThreadLimit(int threads) : control_(std::make_unique<Control>(kParallelism, threads)) {}
ThreadLimit::~ThreadLimit() = default;

}  // namespace sandreel
