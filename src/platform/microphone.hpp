#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sandreel {

/// A sound input, which is open for as long as this lives. It keeps the last ten seconds, for any thread.
class Microphone {
 public:
  /// `name` is any part of a device's name, or empty for the desktop's default. Throws Error, which lists the
  /// devices. It needs a Display, and that one's thread.
  Microphone(const std::string& name, int sample_rate);
  Microphone(const Microphone&) = delete;
  Microphone& operator=(const Microphone&) = delete;
  ~Microphone();

  /// How many samples have come.
  [[nodiscard]] std::int64_t count() const;

  /// Left and right by turns, from sample number `first` on. What is not kept is silence.
  [[nodiscard]] std::vector<float> read(std::int64_t first, std::int64_t count) const;

  /// The seconds of sound that had come by a wall time, free of the jitter of their coming.
  [[nodiscard]] double time_at(double wall) const;

  /// Once, if the device is gone.
  std::optional<std::string> take_warning();

 private:
  void add(std::span<const float> samples);

  int sample_rate_;
  std::uint32_t device_ = 0;

  mutable std::mutex lock_;
  std::vector<float> ring_;
  std::int64_t count_ = 0;
  std::optional<double> began_;  ///< The wall time of the first sample.
  bool warned_ = false;
};

}  // namespace sandreel
