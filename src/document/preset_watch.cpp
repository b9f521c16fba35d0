#include "document/preset_watch.hpp"

#include <utility>

#include "store/presets.hpp"
#include "support/channel.hpp"

namespace sandreel {

PresetWatch::Listing PresetWatch::list() { return {saved_preset_names(), unsaved_shows()}; }

bool PresetWatch::poll(double wall, const std::optional<std::filesystem::path>& file) {
  constexpr double kInterval = 0.3;  // seconds
  if (ready(next_listing_)) listing_ = next_listing_.get();
  if (wall < polled_at_ + kInterval && file == file_) return false;
  polled_at_ = wall;
  if (!next_listing_.valid()) next_listing_ = std::async(std::launch::async, list);

  const FileStatus now = status_of(file.value_or(""));
  if (std::exchange(file_, file) != file) loaded_ = now;
  // A file that has changed since the last look may be half written.
  return std::exchange(last_seen_, now) == now && now.kind == FileKind::kRegular &&
         std::exchange(loaded_, now) != now;
}

}  // namespace sandreel
