#include "viewer/start.hpp"

#include <algorithm>

#include "draw/framing.hpp"
#include "platform/quitting.hpp"
#include "platform/window.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"
#include "ui/gui.hpp"

namespace sandreel {
namespace {

/// A call that writes what it plays gives the same file whatever was remembered.
bool may_remember(const PlayOptions& options) { return !options.record && !options.dump; }

std::optional<Video> open_first(PlayOptions& options, InputList& list) {
  if (list.names.empty()) return open_input(options);
  for (;; ++list.index) {
    options.video = list.names[list.index];
    if (!opens_at_once(*options.video)) return std::nullopt;
    try {
      return open_input(options);
    } catch (const Error& problem) {
      if (list.index + 1 == count_of(list.names) || quit_requested()) throw;
      print_message(std::string("skipped ") + problem.what());
    }
  }
}

}  // namespace

Start prepare_start(PlayOptions& options) {
  Messages messages;
  InputList list = list_of(
      options.names, {options.tracks, options.mirror, options.start, options.duration, options.exit_at_end},
      messages);
  std::optional<Video> video = open_first(options, list);
  options.replaceable = check_outputs(options, options.record, options.stats, list.names);
  return {std::move(list), std::move(video)};
}

Size starting_size(const PlayOptions& options, const UserSettings& remembered, float aspect, float scale) {
  if (options.size) return *options.size;
  const Size screen = Display::usable_size();
  if (const std::optional<Size> last = remembered.window(); last && may_remember(options))
    return {std::min(std::max(last->width, 160), screen.width),
            std::min(std::max(last->height, 120), screen.height)};
  const Size margins = options.no_panel ? Size{} : Gui::margins(scale);
  const Size picture =
      fit(aspect, {std::clamp(screen.width - margins.width - 10, 160, round_to_int(1280 * scale)),
                   std::clamp(screen.height - margins.height - 40, 120, round_to_int(720 * scale))});
  const int for_panel = options.no_panel ? 0 : std::min(round_to_int(600 * scale), screen.height - 40);
  return {std::max(picture.width, margins.width) + margins.width,
          std::max(picture.height + margins.height, for_panel)};
}

PlayControls starting_controls(const PlayOptions& options, const UserSettings& remembered) {
  const int volume = may_remember(options) ? remembered.volume().value_or(kMaxVolume) : kMaxVolume;
  return {.loop = options.loop || (options.names.empty() && !options.exit_at_end),  // the demo always loops
          .muted = options.mute,
          .volume = std::clamp(volume, 0, kMaxVolume)};
}

}  // namespace sandreel
