#pragma once

#include <atomic>
#include <future>
#include <list>

#include "support/messages.hpp"
#include "viewer/input.hpp"

namespace sandreel {

/// Opens inputs in the background, while the current one plays on.
class Opener {
 public:
  explicit Opener(Messages& messages) : messages_(messages) {}
  Opener(const Opener&) = delete;
  Opener& operator=(const Opener&) = delete;
  ~Opener() { cancel(); }

  /// Opens the one that the list is at, with the `microphone` for its sound unless that is null. It cancels
  /// any earlier request. With `judges`, it also finds what kind of footage the input is.
  void open(const InputList& list, std::shared_ptr<Microphone> microphone, const Physics& physics,
            bool judges);
  void cancel();

  /// Call it often. It returns the input once that has a frame to show, and throws Error for one that cannot
  /// be played.
  std::optional<Input> poll();

  /// The name of what is being opened, once that is slow enough to be worth showing.
  [[nodiscard]] std::optional<std::string> loading() const;

 private:
  Messages& messages_;
  std::filesystem::path name_;
  double began_ = 0;  ///< Wall time.
  bool told_ = false;
  std::shared_ptr<std::atomic<bool>> cancelled_ = std::make_shared<std::atomic<bool>>();
  std::future<Input> opening_;
  std::optional<Input> opened_;
  std::list<std::future<void>> closing_;  ///< What was cancelled, which takes a moment to end.
};

}  // namespace sandreel
