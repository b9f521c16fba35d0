#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace sandreel {

/// The messages from controllers that were not obeyed.
struct Dropped {
  long count = 0;
  std::string cause{};  ///< Of the last one.

  void add(const Dropped& later) {
    count += later.count;
    if (later.count > 0) cause = later.cause;
  }
};

constexpr const char* kFloodCause = "messages came too fast";

/// Takes a controller's messages from the thread that receives them to the one that obeys them. Only a few
/// of each control can wait, and the newest stay: so a flood crowds out no other control, and a knob ends
/// where it was left.
template <typename Message>
class Inbox {
 public:
  static constexpr int kMostOfAControl = 32;

  /// `control` is any number that tells one knob or address from the others.
  void push(int control, Message message) {
    const std::scoped_lock lock(lock_);
    if (waiting_[control] == kMostOfAControl) {
      messages_.erase(std::ranges::find(messages_, control, &Entry::first));
      dropped_.add({1, kFloodCause});
    } else {
      ++waiting_[control];
    }
    messages_.emplace_back(control, std::move(message));
  }

  void refuse(const std::string& cause) {
    constexpr std::size_t kLongestCause = 200;  // bytes, as it may quote the sender
    const std::scoped_lock lock(lock_);
    dropped_.add({1, cause.substr(0, kLongestCause)});
  }

  /// Those since the last call, oldest first. It adds the others to `dropped`.
  std::vector<Message> take(Dropped& dropped) {
    const std::scoped_lock lock(lock_);
    dropped.add(std::exchange(dropped_, {}));
    std::vector<Message> taken;
    taken.reserve(messages_.size());
    for (Entry& entry : messages_) taken.push_back(std::move(entry.second));
    messages_.clear();
    waiting_.clear();
    return taken;
  }

 private:
  using Entry = std::pair<int, Message>;

  std::mutex lock_;
  std::deque<Entry> messages_;
  std::map<int, int> waiting_;
  Dropped dropped_;
};

}  // namespace sandreel
