#pragma once

#include <string>

#include "film/exporter.hpp"
#include "film/options.hpp"
#include "ui/context.hpp"
#include "viewer/playback.hpp"

namespace sandreel {

/// The marked range, or else the one that plays.
PlayRange export_range(const Playback& playback);

/// The render that the panel's settings describe.
RenderOptions export_options(const Document& document, const ExportSettings& film, const Playback& playback,
                             std::uint64_t seed, std::shared_ptr<Device> gpu);

/// The shell's command line for a render. It names only built-in presets, so it works on any machine.
std::string render_call(const RenderOptions& options, const std::filesystem::path& show_file = {});

/// Puts that on the clipboard; a show is saved for it. Both throw Error.
void copy_call(const RenderOptions& options, Messages& messages);
void start_export(const RenderOptions& options, const Input& input, Exporter& exporter);

}  // namespace sandreel
