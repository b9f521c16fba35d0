#pragma once

#include <functional>
#include <memory>

namespace sandreel {

/// Calls `work(begin, end)` on pieces that together cover [0, count). Pieces run on several threads
/// when each gets at least `min_piece` items, so a result must not depend on where they are cut.
void parallel_for(int count, int min_piece, const std::function<void(int, int)>& work);

/// The same, for items of uneven cost: a thread that is done takes over part of another's work.
void balanced_for(int count, int min_piece, const std::function<void(int, int)>& work);

/// Does `work` on this thread. Its loops get half of the cores at most, and only those that no other loop
/// wants.
void run_in_background(const std::function<void()>& work);

/// The cores that this process may run on.
int available_cores();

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
