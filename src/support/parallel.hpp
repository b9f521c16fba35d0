#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace sandreel {

enum class Sharing { kEven, kBalanced };

/// What `parallel_for` and `balanced_for` do when there is work for more than one thread.
void share_loop(int count, int min_piece, Sharing sharing, const std::function<void(int, int)>& work);

/// Calls `work(begin, end)` on pieces that together cover [0, count). Pieces run on several threads
/// when each gets at least `min_piece` items, so a result must not depend on where they are cut.
template <typename Work>
void parallel_for(int count, int min_piece, const Work& work) {
  if (count > 0) share_loop(count, min_piece, Sharing::kEven, std::cref(work));
}

/// The same, for items of uneven cost: a thread that is done takes over part of another's work.
template <typename Work>
void balanced_for(int count, int min_piece, const Work& work) {
  if (count > 0) share_loop(count, min_piece, Sharing::kBalanced, std::cref(work));
}

/// Fills `items` with what `collect(begin, end, found)` appends for each piece of [0, count), in order.
template <typename Item, typename Collect>
void parallel_collect(int count, int min_piece, std::vector<Item>& items, const Collect& collect) {
  items.clear();
  std::mutex lock;
  std::map<int, std::vector<Item>> later;
  parallel_for(count, min_piece, [&](int begin, int end) {
    if (begin == 0) return collect(begin, end, items);
    std::vector<Item> found;
    collect(begin, end, found);
    const std::scoped_lock guard(lock);
    later[begin] = std::move(found);
  });
  for (const auto& [begin, found] : later) items.insert(items.end(), found.begin(), found.end());
}

/// Does `here` on this thread, and `elsewhere` on another if one is free, or else afterwards. Both have
/// ended when it returns or throws.
void concurrently(const std::function<void()>& here, const std::function<void()>& elsewhere);

/// Does `work` on this thread. Its loops get half of the cores at most, and only those that no other loop
/// wants.
void run_in_background(const std::function<void()>& work);

/// The cores that this process may run on.
int available_cores();

/// Does `work` on this thread alone, and returns how many of its seconds no number of cores would shorten:
/// all outside the loops that can be shared, and of two things that are done concurrently only the longer.
double trace_serial_seconds(const std::function<void()>& work);

/// Limits `parallel_for` to a number of threads, the caller included, for as long as it lives.
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads);
  ~ThreadLimit();

 private:
  struct Control;
  std::unique_ptr<Control> control_;
};

}  // namespace sandreel
