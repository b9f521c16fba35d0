#pragma once

#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "media/frame_reader.hpp"
#include "media/listener.hpp"
#include "source/source.hpp"

namespace sandreel {

/// Any video as a render's source: it has no clock, and pulls from a FrameReader as far as it is asked to.
class DecodedSource final : public Source {
 public:
  /// Throws Error if no picture can be read.
  DecodedSource(const Video& video, Size size, double start);

  [[nodiscard]] const SourceInfo& info() const override { return info_; }
  FramePair frames_at(std::uint32_t epoch, double time) override;
  SoundLevels sound(double from, double to) override { return listener_.levels(from, to); }
  void release_before(double time) override;

  bool ended_by(double time) override;
  std::optional<std::string> take_warning() override;

 private:
  Video video_;
  SourceInfo info_;
  FrameReader reader_;
  Listener listener_;
  std::deque<Frame> frames_;
  double released_;
  bool read_all_ = false;
  bool cut_short_ = false;
  std::optional<std::string> warning_;
};

}  // namespace sandreel
