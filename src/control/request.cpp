#include "control/request.hpp"

#include <fmt/format.h>

#include <optional>

#include "store/presets.hpp"
#include "support/error.hpp"

namespace sandreel {

edit::PickPreset request_preset(const std::string& name) {
  if (const std::optional<std::string> listed = listed_preset_name(name)) return {*listed};
  throw Error(fmt::format("there is no built-in or saved preset '{}'", name));
}

}  // namespace sandreel
