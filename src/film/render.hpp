#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "film/options.hpp"
#include "media/video.hpp"
#include "params/limits.hpp"

namespace sandreel {

/// How far a render has come, in seconds of video.
struct RenderProgress {
  double done = 0;
  double total = 0;  ///< Infinite if it is not known.
  int attempt = 1;   ///< A film that comes out over its target size is made again.
  Limits limits{};
};

enum class RenderControl { kContinue, kFinishNow, kDiscard };

struct RenderResult {
  std::string name;  ///< The film's, for messages. Empty if there is none.
  double seconds = 0;
  std::int64_t bytes = 0;
  bool stopped = false;
  std::vector<std::string> warnings{};
};

using ProgressCallback = std::function<void(const RenderProgress&)>;

/// It is asked often, from any thread. Once it has said to stop, it keeps to that.
using ControlQuery = std::function<RenderControl()>;

/// Simulates every frame and writes the options' files. `on_progress` is called before each frame. After a
/// failure to write, it keeps the frames that are complete, and throws an Error that says where.
RenderResult run_render(const RenderOptions& options, const Video& video, const ProgressCallback& on_progress,
                        const ControlQuery& control);

}  // namespace sandreel
