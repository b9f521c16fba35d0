#pragma once

#include <cstdint>
#include <deque>
#include <span>

namespace sandreel {

/// The desktop's sound output, for stereo samples that are queued just before they are due. It is for one
/// thread, and any call may wait for the device.
class Speaker {
 public:
  explicit Speaker(int sample_rate);
  Speaker(const Speaker&) = delete;
  Speaker& operator=(const Speaker&) = delete;
  ~Speaker();

  /// False if there is no device. Nothing else may then be called.
  explicit operator bool() const { return open_; }

  /// Left and right by turns.
  void play(std::span<const float> levels);

  /// In seconds.
  struct Backlog {
    double queued;  ///< Of sound that waits in the queue.
    double delay;   ///< From the queue to the ear, as the device says.
  };

  [[nodiscard]] Backlog backlog() const;

 private:
  struct Buffer {
    unsigned name;
    std::int64_t samples;
  };

  void drop_played();

  int sample_rate_;
  bool open_ = false;  ///< Its OpenAL context is the thread's.
  unsigned source_ = 0;
  std::deque<Buffer> queue_;
};

}  // namespace sandreel
