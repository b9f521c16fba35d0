#pragma once

#include <optional>

#include "document/session.hpp"
#include "media/video.hpp"

namespace sandreel {

/// What a window has on show, as far as something that is opened in it can join that.
struct Joinable {
  std::optional<InputList> picture;            ///< A still or a title.
  std::optional<std::filesystem::path> sound;  ///< What goes with that, or a song that plays alone.
};

Joinable joinable_in(const InputList& list, const Video& playing);

/// What is to play when files are opened in a window. A song and a still go together, whether they come at
/// once or one of them is on show. Anything else is as it was opened. It looks into local files.
InputList joined(InputList opened, const Joinable& shown);

}  // namespace sandreel
