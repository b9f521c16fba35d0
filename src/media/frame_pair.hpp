#pragma once

#include <algorithm>
#include <deque>
#include <optional>

#include "support/picture.hpp"

namespace sandreel {

/// The frame that is on show at some time, and the one after it. Either may not have come yet.
struct FramePair {
  std::optional<Frame> shown;
  std::optional<Frame> next;

  /// The first frame of an epoch may lie a moment after its start.
  [[nodiscard]] const std::optional<Frame>& nearest() const { return shown ? shown : next; }
};

/// `frames` are in order of time.
inline FramePair pair_at(const std::deque<Frame>& frames, double time) {
  FramePair pair;
  const auto later = std::ranges::upper_bound(frames, time, {}, &Frame::time);
  if (later != frames.begin()) pair.shown = *std::prev(later);
  if (later != frames.end()) pair.next = *later;
  return pair;
}

}  // namespace sandreel
