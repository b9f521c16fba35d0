#pragma once

#include <cassert>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace sandreel {

/// A queue from one thread to another. Each item may have a weight: the fraction of the queue's capacity that
/// it takes. The sender decides what to do about a full queue.
template <typename Item>
class Channel {
 public:
  /// A closed channel drops the item.
  void push(Item item, double weight = 0) {
    assert(weight >= 0);
    const std::scoped_lock lock(lock_);
    if (closed_) return;
    entries_.push_back({std::move(item), weight});
    load_ += weight;
    changed_.notify_all();
  }

  /// Waits for the next item. Returns nothing once the channel is closed and empty.
  std::optional<Item> pop() {
    std::unique_lock lock(lock_);
    changed_.wait(lock, [this] { return closed_ || !entries_.empty(); });
    if (entries_.empty()) return std::nullopt;
    return take_front();
  }

  /// Returns all items, oldest first, without waiting.
  std::vector<Item> pop_all() {
    const std::scoped_lock lock(lock_);
    std::vector<Item> items;
    while (!entries_.empty()) items.push_back(take_front());
    return items;
  }

  /// Returns whether the channel has an item or is closed, after waiting up to `seconds` for that.
  bool wait(double seconds) {
    std::unique_lock lock(lock_);
    const auto woken = [this] { return closed_ || !entries_.empty(); };
    return seconds > 0 ? changed_.wait_for(lock, std::chrono::duration<double>(seconds), woken) : woken();
  }

  void drop_oldest_while_full() {
    const std::scoped_lock lock(lock_);
    while (load_ >= 1) take_front();
  }

  /// The sum of the weights: 1 or more when the queue is full.
  [[nodiscard]] double load() const {
    const std::scoped_lock lock(lock_);
    return load_;
  }

  /// Either end may close it. Items that are queued can still be popped.
  void close() {
    const std::scoped_lock lock(lock_);
    closed_ = true;
    changed_.notify_all();
  }

  [[nodiscard]] bool closed() const {
    const std::scoped_lock lock(lock_);
    return closed_;
  }

 private:
  struct Entry {
    Item item;
    double weight;
  };

  Item take_front() {
    load_ =
        entries_.size() == 1 ? 0 : load_ - entries_.front().weight;  // so that rounding errors do not add up
    Item item = std::move(entries_.front().item);
    entries_.pop_front();
    return item;
  }

  mutable std::mutex lock_;
  std::condition_variable changed_;
  std::deque<Entry> entries_;
  double load_ = 0;
  bool closed_ = false;
};

/// Whether a thread's result has come, so that `get` would not wait.
template <typename Future>
bool ready(const Future& result) {
  return result.valid() && result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace sandreel
