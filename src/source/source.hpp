#pragma once

#include <glm/vec2.hpp>

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "source/sound.hpp"
#include "source/transport.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// Times that differ by less than this count as equal. Some containers round to the millisecond.
constexpr double kSameTime = 1.5e-3;

/// A picture of the video, and when it is due, in seconds from the start of the file.
struct Frame {
  double time = 0;
  std::shared_ptr<const GreyPicture> picture;     ///< Null before a late picture starts: nothing is drawn.
  std::shared_ptr<const ColourPicture> colour{};  ///< The same picture, at half the width and height.
  std::shared_ptr<const GreyPicture> shape{};     ///< Its opacity, if that is its silhouette.
  glm::ivec2 bars{};   ///< Pixels of black bar at each side, and above and below. The engine finds them.
  bool keyed = false;  ///< The engine cut its shape out of footage that was opaque.
};

/// The frame that is on show at some time, and the one after it. Either may be missing.
struct FramePair {
  std::optional<Frame> shown;
  std::optional<Frame> next;
};

/// `frames` are in order of time.
inline FramePair pair_at(const std::deque<Frame>& frames, double time) {
  assert(std::ranges::is_sorted(frames, {}, &Frame::time));
  FramePair pair;
  const auto later = std::ranges::upper_bound(frames, time, {}, &Frame::time);
  if (later != frames.begin()) pair.shown = *std::prev(later);
  if (later != frames.end()) pair.next = *later;
  return pair;
}

/// What a source is, and what it can do. Times are in seconds.
struct SourceInfo {
  std::string name{};  ///< These two are for the user.
  std::string description{};
  float aspect = 1;
  double frame_interval = 1.0 / 30;
  std::optional<double> duration{};  ///< If it has an end, and knows it.
  bool seekable = false;
  bool stream = false;   ///< It can be read only once, and at its own speed.
  bool listens = false;  ///< Its sound is a microphone's, so none is known ahead.
  double lead = 0;  ///< How long before its time a frame is available. For a stream, the most that it can be.
};

/// Timed frames, and the levels of their sound: all that the engine knows of a video.
class Source {
 public:
  virtual ~Source() = default;

  /// It never changes.
  [[nodiscard]] virtual const SourceInfo& info() const = 0;

  /// Both are empty if `epoch` is not the current one, or has no frames yet. See Transport.
  virtual FramePair frames_at(std::uint32_t epoch, double time) = 0;

  /// What is heard between two times. Consecutive intervals are cheapest, and have each beat once.
  virtual SoundLevels sound(double from, double to) = 0;

  /// Whether it is known that there is nothing to show from this time on. A still picture ends only with its
  /// sound.
  virtual bool ended_by(double time) = 0;

  /// A problem that did not stop the source, in one line. Each is returned once.
  virtual std::optional<std::string> take_warning() = 0;

  /// A promise that no earlier time will be asked for in this epoch.
  virtual void release_before(double /*time*/) {}
};

/// A source that runs by its own clock, and plays its own sound. Only the worker calls `sound`. The other
/// calls come from any thread, and must not wait for a decoder or a device.
class LiveSource : public Source {
 public:
  [[nodiscard]] virtual Transport transport() const = 0;

  /// The edit is atomic, since reaching the end changes the controls too.
  virtual void control(const ControlEdit& edit) = 0;

  /// Starts a new epoch. Only for a source that is seekable.
  virtual void seek(double time) = 0;

  /// Why playback has ended early, in one line. Each failure is returned once.
  virtual std::optional<std::string> take_failure() = 0;

  /// The times of the frames that have come due since the last call.
  virtual std::vector<double> take_due_frames() = 0;
};

}  // namespace sandreel
