#pragma once
// What is settled before the window opens.
#include <optional>

#include "store/user_settings.hpp"
#include "viewer/playlist.hpp"
#include "viewer/viewer.hpp"

namespace sandreel {

struct Start {
  InputList list;
  std::optional<Video> video;  ///< At the list's index. Nothing if the window is to open while that loads.
};

/// Opens the first input that can be played, unless it may take long, and checks the outputs. Throws Error.
Start prepare_start(PlayOptions& options);

/// In points. `scale` is that of the controls.
Size starting_size(const PlayOptions& options, const UserSettings& remembered, float aspect, float scale);

PlayControls starting_controls(const PlayOptions& options, const UserSettings& remembered);

}  // namespace sandreel
