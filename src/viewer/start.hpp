#pragma once
// What is settled before the window opens.
#include <optional>

#include "store/user_settings.hpp"
#include "viewer/viewer.hpp"

namespace sandreel {

/// Opens the first input that can be played, and checks the outputs. Returns nothing if that may take long,
/// so that the window is to open meanwhile. Throws Error.
std::optional<Video> prepare_start(PlayOptions& options);

/// In points. `scale` is that of the controls.
Size starting_size(const PlayOptions& options, const UserSettings& remembered, float aspect, float scale);

PlayControls starting_controls(const PlayOptions& options, const UserSettings& remembered);

}  // namespace sandreel
