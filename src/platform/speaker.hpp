#pragma once

#include <cstdint>
#include <span>

namespace sandreel {

/// The desktop's sound output, for stereo samples that are queued just before they are due. Any call may wait
/// for the device.
class Speaker {
 public:
  explicit Speaker(int sample_rate);
  Speaker(const Speaker&) = delete;
  Speaker& operator=(const Speaker&) = delete;
  ~Speaker();

  /// False if there is no device. Nothing else may then be called.
  explicit operator bool() const { return device_ != 0; }

  /// Left and right by turns.
  void play(std::span<const float> levels) const;

  /// The seconds of sound that wait in the queue.
  [[nodiscard]] double queued() const;

  /// About the seconds from the queue to the ear.
  static constexpr double kDelay = 0.02;

 private:
  int sample_rate_;
  std::uint32_t device_ = 0;
};

}  // namespace sandreel
