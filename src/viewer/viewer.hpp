#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "film/options.hpp"
#include "params/params.hpp"

namespace sandreel {

struct PlayOptions : RunOptions {
  std::vector<std::filesystem::path> names;  ///< What to play in turn. `video` is set from these.
  std::string preset;                        ///< The name or the file that the parameters started from.
  std::optional<std::filesystem::path> preset_file;
  Params preset_params;
  bool automatic_count = false;
  bool fullscreen = false;
  bool no_panel = false;
  bool loop = false;
  bool mute = false;
  bool exit_at_end = false;
  std::optional<std::filesystem::path> stats;
  std::optional<std::filesystem::path> record;
  bool record_panel = false;
  std::optional<float> ui_scale;
};

/// Plays the video in a window until the user quits.
void play(PlayOptions options);

}  // namespace sandreel
