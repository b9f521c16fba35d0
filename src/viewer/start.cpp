#include "viewer/start.hpp"

#include <algorithm>

#include "draw/framing.hpp"
#include "media/open.hpp"
#include "platform/input_names.hpp"
#include "platform/quitting.hpp"
#include "platform/window.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"
#include "ui/gui.hpp"
#include "viewer/playlist.hpp"

namespace sandreel {
namespace {

std::optional<Video> open_first(PlayOptions& options) {
  InputList& list = options.source;
  options.title = list.title;
  options.sound = list.choices.sound;
  options.tracks = list.choices.tracks;
  options.mirror = list.choices.mirror;
  if (list.title && list.aspect && !options.size)
    return open_requested(
        {.title = list.title, .sound = options.sound, .tracks = options.tracks, .aspect = *list.aspect},
        quit_requested);
  if (list.names.empty()) return open_input(options);
  // Or a bad sound would have each of the list skipped in turn.
  if (list.choices.in_list && options.sound)
    open_named_sound(*options.sound, options.tracks.sound, quit_requested);
  for (;; ++list.index) {
    options.video = list.names[list.index];
    if (!opens_at_once(*options.video) || (options.sound && is_link(*options.sound))) return std::nullopt;
    try {
      return open_input(options);
    } catch (const Error& problem) {
      if (list.index + 1 == count_of(list.names) || quit_requested()) throw;
      print_message(std::string("skipped ") + problem.what());
      options.position = 0;
    }
  }
}

}  // namespace

std::optional<Video> prepare_start(PlayOptions& options) {
  Messages messages;
  options.source = with_folders_listed(options.source, messages);
  std::optional<Video> video = open_first(options);
  options.replaceable = check_outputs(options, options.record, options.stats, options.source.names);
  return video;
}

Size starting_size(const PlayOptions& options, const UserSettings& remembered, float aspect, float scale) {
  if (options.size) return *options.size;
  const Size screen = Display::usable_size();
  if (const std::optional<Size> last = remembered.window)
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
  return {.loop = options.loop ||
                  (options.source.names.empty() && !options.exit_at_end),  // the demo always loops
          .muted = options.mute,
          .volume = std::clamp(remembered.volume.value_or(kMaxVolume), 0, kMaxVolume)};
}

}  // namespace sandreel
