#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "control/controllers.hpp"
#include "document/session.hpp"
#include "film/options.hpp"

namespace sandreel {

struct PlayOptions : RunOptions {
  InputList source;                       ///< What to play in turn. `video` and the like are set from it.
  std::optional<std::string> microphone;  ///< To listen to: part of its name, or empty for the default.
  bool resume = false;
  double position = 0;
  Views views;
  std::optional<int> count;
  bool fullscreen = false;
  bool no_panel = false;
  bool loop = false;
  bool mute = false;
  bool exit_at_end = false;
  std::optional<std::filesystem::path> stats;
  std::optional<std::filesystem::path> record;
  bool record_panel = false;
  std::optional<float> ui_scale;
  ControllerOptions controllers;
};

/// Plays the video in a window until the user quits.
void play(PlayOptions options);

}  // namespace sandreel
