#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "draw/renderer.hpp"
#include "film/auto_preset.hpp"
#include "film/format.hpp"
#include "gpu/solver_switch.hpp"
#include "media/title.hpp"
#include "media/video.hpp"
#include "params/params.hpp"
#include "platform/file_names.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// The options that playing and rendering have in common.
struct RunOptions {
  std::optional<std::filesystem::path> video;  ///< Without one, the built-in demo.
  std::optional<Title> title;                  ///< In place of a video.
  std::optional<std::filesystem::path> sound;  ///< In place of its own.
  Tracks tracks;
  std::optional<bool> mirror;  ///< By default, only a camera is mirrored.
  PresetChoice look;
  Preset preset;  ///< What that opens as, and the next is with its settings. `choose_preset` may change both.
  Params params;
  double start = 0;
  std::optional<double> duration;
  std::optional<Size> size;
  RendererChoice renderer = RendererChoice::kAuto;
  SolverChoice solver = SolverChoice::kCpu;
  std::optional<int> threads;
  std::uint64_t seed = 1;
  std::optional<std::filesystem::path> dump;
  bool force = false;
  FileSet replaceable;  ///< From `check_outputs`.
  std::optional<double> fps;
  int quality = kDefaultQuality;
};

struct RenderOptions : RunOptions {
  std::optional<std::filesystem::path> output;
  bool fill = false;
  bool transparent = false;
  std::optional<double> target_bytes;
  std::shared_ptr<Device> gpu;  ///< For the solver, if a window has one open.
};

/// What to tell the user when opening takes long.
std::string still_opening(const std::filesystem::path& path);

/// Throws Error unless `start` lies within the video.
void check_start(const Video& video, double start);

/// Opens the video that the options name, and checks that.
Video open_input(const RunOptions& options);

/// If the look is `auto`, picks the preset by the footage, and says so.
void choose_preset(RunOptions& options, const Video& video);

/// Throws if the dump, the film or the statistics would replace the input, each other, or, without --force, a
/// file that exists. Returns the files that the outputs may replace.
[[nodiscard]] FileSet check_outputs(const RunOptions& options,
                                    const std::optional<std::filesystem::path>& film,
                                    const std::optional<std::filesystem::path>& stats = {},
                                    std::span<const std::filesystem::path> more_inputs = {});

}  // namespace sandreel
