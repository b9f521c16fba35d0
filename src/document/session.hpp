#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "media/title.hpp"
#include "media/video.hpp"
#include "snapshot/views.hpp"
#include "store/preset_choice.hpp"

namespace sandreel {

/// How an input is to be played.
struct InputChoices {
  Tracks tracks{};
  std::optional<bool> mirror{};
  double start = 0;
  std::optional<double> duration{};
  std::optional<std::filesystem::path> sound{};  ///< In place of its own. A microphone is never named here.
  /// Of a still picture with no duration and no sound, which is otherwise held for good.
  std::optional<double> still_length{};
  bool in_list = false;
};

/// What a window plays: files, links or cameras in turn; or a title; or, with neither, the demo.
struct InputList {
  std::vector<std::filesystem::path> names{};
  InputChoices choices{};
  int index = 0;
  std::optional<Title> title{};
  std::optional<float> aspect{};  ///< Of the title.
  /// Whether it is a still that is poured in, unless the show has an opening. The Document settles that.
  std::optional<bool> poured_in{};

  [[nodiscard]] bool demo() const { return names.empty() && !title; }
};

/// What a window has open. It is the only stored thing that holds paths, and it never leaves the user's
/// configuration.
struct Session {
  InputList source{};
  double position = 0;  ///< Seconds into the input.
  PresetChoice look{};
  Views views{};
  std::optional<int> count{};  ///< Of particles, if the user has set one.
};

/// What was last open; nothing if that is not known, or cannot be read.
std::optional<Session> last_session();

/// Pipes are left out, as they cannot be read again. Throws Error.
void store_session(const Session& session);

}  // namespace sandreel
