#pragma once

#include <string>
#include <variant>

#include "document/edit.hpp"

namespace sandreel {

/// All that a controller can ask for. None of it names a file or a link.
using Request = std::variant<edit::Set, edit::PickPreset, edit::UseTool>;

/// Throws Error unless the name is that of a built-in or a saved preset, in any letter case.
edit::PickPreset request_preset(const std::string& name);

}  // namespace sandreel
