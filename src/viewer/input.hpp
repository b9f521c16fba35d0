#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "document/session.hpp"
#include "media/video.hpp"
#include "media/waveform.hpp"
#include "params/params.hpp"
#include "source/source.hpp"

namespace sandreel {

/// Something that the window has open. It plays the source; Export and recording read the video for
/// themselves.
struct Input {
  std::shared_ptr<LiveSource> source;
  Video video;
  std::optional<std::filesystem::path> path;  ///< Or a link. The built-in demo has none.
  PlayRange range;
  Size size{};                       ///< Of its frames.
  std::optional<Footage> footage{};  ///< If it was looked at.
  bool in_list = false;              ///< It is one of several.
  bool blank = false;                ///< It stands in until the first input has been opened, and never plays.
  std::shared_ptr<const WaveformFinder> waveform{};  ///< Null unless its sound is in a local file.
};

/// The source starts paused. `physics` decides how finely its frames are read.
Input open_for_play(const Video& video, const std::optional<std::filesystem::path>& path,
                    const InputChoices& choices, const Physics& physics);

/// A source of frames of another size.
std::shared_ptr<LiveSource> make_source(const Video& video, Size size, PlayRange range);

/// The size at which frames are read for these physics.
Size frame_size(const Video& video, const Physics& physics);

/// For a window that has nothing to play yet.
Video blank_video();

}  // namespace sandreel
