#pragma once

#include <optional>

#include "job/options.hpp"

namespace sandreel {

/// Returns nothing if the call asked for help or the version, which it has then printed.
/// Throws UsageError for a wrong call, and Error for a bad preset file.
std::optional<Options> parse_options(int argc, const char* const* argv);

}  // namespace sandreel
