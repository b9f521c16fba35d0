#pragma once

#include <optional>
#include <string>
#include <variant>

#include "document/edit.hpp"
#include "store/presets.hpp"
#include "support/error.hpp"

namespace sandreel {

/// All that a controller can ask for. None of it names a file or a link.
using Request = std::variant<edit::Set, edit::PickPreset, edit::UseTool>;

/// Throws Error unless the name is that of a built-in or a saved preset, in any letter case.
inline edit::PickPreset request_preset(const std::string& name) {
  if (const std::optional<std::string> listed = listed_preset_name(name)) return {*listed};
  throw Error("there is no built-in or saved preset '" + name + "'");
}

}  // namespace sandreel
