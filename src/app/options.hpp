#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "params/params.hpp"
#include "sim/stir.hpp"
#include "support/picture.hpp"

namespace sandreel {

enum class Mode { kPlay, kRender, kParams, kBench };
enum class RendererChoice { kAuto, kGl, kCpu };

/// How long a still picture lasts in a render, or with --exit-at-end.
constexpr double kStillSeconds = 5;

/// The command line, checked.
struct Options {
  Mode mode = Mode::kPlay;
  std::optional<std::string> video;  ///< The built-in demo if there is none.
  Params params;
  double start = 0;
  std::optional<double> duration;
  std::optional<Size> size;
  RendererChoice renderer = RendererChoice::kAuto;
  std::optional<int> threads;
  std::uint64_t seed = 1;
  std::optional<std::string> dump;
  bool force = false;

  bool fullscreen = false;
  bool no_panel = false;
  bool loop = false;
  bool mute = false;
  bool exit_at_end = false;
  std::optional<std::string> stats;

  std::optional<std::string> output;
  std::optional<double> fps;

  Stir scene;
  int steps = 2000;
  bool json = false;
};

/// Returns nothing if the call asked for help or the version, which it has then printed.
/// Throws UsageError for a wrong call, and Error for a bad preset file.
std::optional<Options> parse_options(int argc, const char* const* argv);

}  // namespace sandreel
