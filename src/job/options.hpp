#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "output/film_format.hpp"
#include "params/preset.hpp"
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
  std::string preset{kDefaultPreset};  ///< What the parameters started from: a name or a file.
  Params preset_params;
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
  std::optional<std::string> record;
  bool record_panel = false;
  std::optional<float> ui_scale;

  std::optional<double> fps;
  int quality = kDefaultQuality;

  std::optional<std::string> output;
  bool fill = false;
  std::optional<double> target_bytes;

  Stir scene;
  int steps = 2000;
  bool json = false;
};

}  // namespace sandreel
