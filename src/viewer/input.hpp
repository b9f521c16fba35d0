#pragma once

#include <filesystem>
#include <future>
#include <memory>
#include <optional>

#include "media/video.hpp"
#include "params/params.hpp"
#include "source/source.hpp"

namespace sandreel {

/// Something that the window has open. It plays the source; Export and recording read the video for
/// themselves.
struct Input {
  std::shared_ptr<LiveSource> source;
  Video video;
  std::optional<std::filesystem::path> path;  ///< The built-in demo has none.
  PlayRange range;
};

/// The source starts paused. `physics` decides how finely its frames are read.
Input open_for_play(const Video& video, const std::optional<std::filesystem::path>& path, PlayRange range,
                    const Physics& physics);

/// Opens files in the background, while the current one plays on.
class Opener {
 public:
  /// It replaces any earlier request.
  void open(const std::filesystem::path& path) { wanted_ = path; }

  /// Call it often. It returns the input once that has a frame to show, and throws Error for one that cannot
  /// be played.
  std::optional<Input> poll(const Physics& physics);

 private:
  std::optional<std::filesystem::path> wanted_;
  std::future<Input> opening_;
  std::optional<Input> opened_;
};

}  // namespace sandreel
