#pragma once

#include <atomic>
#include <filesystem>
#include <future>
#include <memory>
#include <optional>

#include "film/auto_preset.hpp"
#include "media/title.hpp"
#include "media/video.hpp"
#include "params/params.hpp"
#include "source/source.hpp"
#include "support/messages.hpp"

namespace sandreel {

/// Something that the window has open. It plays the source; Export and recording read the video for
/// themselves.
struct Input {
  std::shared_ptr<LiveSource> source;
  Video video;
  std::optional<std::filesystem::path> path;  ///< The built-in demo has none.
  PlayRange range;
  Size size{};                       ///< Of its frames.
  std::optional<Footage> footage{};  ///< If it was looked at.
  std::optional<Title> title{};
};

/// The source starts paused. `physics` decides how finely its frames are read.
Input open_for_play(const Video& video, const std::optional<std::filesystem::path>& path, PlayRange range,
                    const Physics& physics);

/// The size at which frames are read for these physics.
Size frame_size(const Video& video, const Physics& physics);

/// Opens files in the background, while the current one plays on.
class Opener {
 public:
  /// With `judges`, it also finds what kind of footage each is.
  Opener(Messages& messages, bool judges) : messages_(messages), judges_(judges) {}
  Opener(const Opener&) = delete;
  Opener& operator=(const Opener&) = delete;
  ~Opener() { cancelled_ = true; }

  /// It cancels any earlier request.
  void open(const std::filesystem::path& path);

  /// Call it often. It returns the input once that has a frame to show, and throws Error for one that cannot
  /// be played.
  std::optional<Input> poll(const Physics& physics);

 private:
  Messages& messages_;
  bool judges_;
  std::optional<std::filesystem::path> wanted_;
  std::filesystem::path path_;  ///< Of the one that is being opened.
  double tell_at_ = 0;          ///< The wall time at which to say that it is slow.
  std::atomic<bool> cancelled_ = false;
  std::future<Input> opening_;
  std::optional<Input> opened_;
};

}  // namespace sandreel
