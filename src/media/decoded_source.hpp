#pragma once

#include <deque>
#include <optional>
#include <string>

#include "media/beat_track.hpp"
#include "media/frame_reader.hpp"
#include "source/source.hpp"

namespace sandreel {

/// A file as a source for rendering: it has no clock, and decodes as far as it is asked to.
class DecodedSource final : public Source {
 public:
  /// Throws Error if no picture can be read.
  DecodedSource(const Video& video, Size size, double start);

  [[nodiscard]] const SourceInfo& info() const override { return info_; }
  FramePair frames_at(std::uint32_t epoch, double time) override;
  float beat(double from, double to) override { return beats_.strength(from, to); }
  void release_before(double time) override { released_ = time; }

  /// Whether there is nothing to show from this time on. A still picture never ends.
  bool ended_by(double time);

  /// A warning, once the video has ended, if that was well before the file said it would.
  [[nodiscard]] const std::optional<std::string>& cut_short() const { return cut_short_; }

 private:
  Video video_;
  SourceInfo info_;
  FrameReader reader_;
  BeatTrack beats_;
  std::deque<Frame> frames_;
  double released_;
  bool read_all_ = false;
  std::optional<std::string> cut_short_;
};

}  // namespace sandreel
