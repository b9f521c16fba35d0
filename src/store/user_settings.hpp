#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/messages.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// What each MIDI control was taught, by its name. Among changes, one with an empty target is forgotten.
using Ties = std::map<std::string, std::string>;

/// What the user's settings file keeps from one run to the next.
struct UserSettings {
  std::vector<std::filesystem::path> recent{};  ///< Videos, the newest first.
  std::optional<Size> window{};
  std::optional<int> volume{};
  std::optional<std::string> midi_device{};  ///< Empty for none.
  Ties ties{};

  void add_recent(const std::filesystem::path& path);
};

/// A file that is damaged is set aside, with a message.
UserSettings read_settings(Messages& messages);

/// Puts those that are given over what the file holds now, as another window may have changed it. A file that
/// cannot be written is no cause for a message.
void store_settings(const UserSettings& changes);

}  // namespace sandreel
