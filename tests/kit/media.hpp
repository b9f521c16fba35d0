#pragma once

#include <string>
#include <vector>

#include "kit/process.hpp"
#include "support/picture.hpp"

namespace sandreel::test {

std::string ffmpeg(const Words& arguments);

/// A 4:3 clip of 30 frames a second, in which a white disc crosses from left to right at a steady speed,
/// a little below the middle. A beep starts at 0.5 s and at each second after it.
struct Clip {
  static constexpr float kRadius = 0.15F;  ///< Lengths are in picture heights, y up.
  static constexpr float kHeight = 0.4F;
  static constexpr float kMargin = 0.25F;
  static constexpr float kTravel = 0.8F;

  Clip(std::string new_path, double new_seconds);

  [[nodiscard]] double disc_x(double time) const { return kMargin + kTravel * time / seconds; }
  [[nodiscard]] double time_of(double x) const { return (x - kMargin) / kTravel * seconds; }

  std::string path;
  double seconds;
};

/// Writes the clip in many kinds of file that all show the same, and returns their paths.
Words kinds_of(const Clip& clip, const Folder& folder);

/// Writes the clip in every container, with key frames far apart and pictures out of order where the codec
/// allows, and returns the paths.
Words containers_of(const Clip& clip, const Folder& folder);

/// The clip as two MPEG streams, one after the other. The clock of the second starts at `offset` seconds.
std::string joined(const Clip& clip, const std::string& path, double cut, const std::string& offset);

/// A copy of the clip, in the container that the path names, with zeros in place of its middle third.
std::string holed(const Clip& clip, const std::string& path);

/// One value that ffprobe gives for a stream such as "v:0"; empty if there is no such stream.
std::string probe(const std::string& path, const std::string& stream, const std::string& entry);

/// Every frame of a film, scaled to one size. A frame that is held appears once for each period of `rate`.
std::vector<GreyPicture> frames_in(const std::string& path, Size size, int rate = 30);

/// The times at which sound starts after a silence, in raw mono 16-bit samples at 8 kHz.
std::vector<double> onsets(const std::string& samples);

/// The same for a file's sound, on the file's clock.
std::vector<double> beeps_in(const std::string& path);

}  // namespace sandreel::test
