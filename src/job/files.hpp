#pragma once

#include "job/options.hpp"
#include "media/video.hpp"

namespace sandreel {

/// Part of each file of --stats, by which it can be told from any other.
constexpr std::string_view kStatsMark = R"(, "shed_states": )";

/// Opens the video that the options name, and checks that --start lies within it.
Video open_input(const Options& options);

/// Throws if an output would replace the input, another output, or, without --force, a file of the
/// user's. An earlier dump or stats file may be replaced by a new one.
void check_outputs(const Options& options);

}  // namespace sandreel
