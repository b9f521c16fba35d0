#include "libav/media_file.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>
#include <utility>

#include "libav/feed.hpp"
#include "platform/cameras.hpp"
#include "platform/file_names.hpp"
#include "platform/input_names.hpp"
#include "support/text.hpp"
#include "web/download.hpp"

namespace sandreel {

namespace fs = std::filesystem;

void DamageLog::add(double from, double to) {
  constexpr double kNear = 1;  // seconds within which two stretches are one
  assert(from <= to);
  Stretch joined{from, to};
  const std::scoped_lock lock(lock_);
  std::erase_if(stretches_, [&](const Stretch& old) {
    if (old.to < from - kNear || old.from > to + kNear) return false;
    joined = {std::min(joined.from, old.from), std::max(joined.to, old.to), joined.named || old.named};
    return true;
  });
  stretches_.insert(std::ranges::upper_bound(stretches_, joined.from, {}, &Stretch::from), joined);
}

std::optional<std::string> DamageLog::take_warning(const std::string& file, double time) {
  constexpr std::size_t kMaxNamed = 5;
  std::vector<std::string> times;
  const std::scoped_lock lock(lock_);
  for (Stretch& stretch : stretches_) {
    if (stretch.from < time && !std::exchange(stretch.named, true))
      times.push_back(fmt::format("from {} to {}", format_moment(stretch.from), format_moment(stretch.to)));
  }
  if (times.empty()) return std::nullopt;
  if (times.size() > kMaxNamed + 1) {
    times[kMaxNamed] = fmt::format("and in {} more places", times.size() - kMaxNamed);
    times.resize(kMaxNamed + 1);
  }
  return fmt::format("{} is damaged {}: its picture or sound is missing there", file, fmt::join(times, ", "));
}

std::vector<fs::path> files_named(const fs::path& path) {
  const NumberedNames names(path);
  std::error_code ignored;
  if (!names.has_placeholder() || fs::exists(fs::symlink_status(path, ignored))) return {path};
  const std::vector<fs::path> found = names.existing(0);
  return found.empty() ? std::vector{path} : found;
}

MediaFile open_bytes(std::shared_ptr<ByteSource> bytes, const Cancelled& cancelled) {
  MediaFile file{.bytes = std::move(bytes), .cancelled = cancelled};
  if (file.bytes->access() == ByteSource::Access::kOnce)
    file.feed = std::make_shared<Feed>(file, Container::Kind::kBytes);
  return file;
}

MediaFile open_link(const std::string& name, const Address& address, const Cancelled& cancelled) {
  auto connection = std::make_unique<Connection>(name, address, 0, cancelled);
  if (!connection->length()) {
    connection->tell_of_end();
    return open_bytes(std::move(connection), cancelled);
  }
  if (connection->length() == 0) throw file_error(name, "the file is empty");
  return open_bytes(std::make_shared<Download>(address, std::move(connection)), cancelled);
}

bool opens_at_once(const fs::path& path) { return !is_link(path) && !is_pipe(path) && !is_camera(path); }

MediaFile open_media(const fs::path& path, const Cancelled& cancelled) {
  if (is_link(path)) return open_link(input_name(path), {path.string()}, cancelled);
  if (is_camera(path)) {
    MediaFile camera = open_bytes(ByteSource::in_memory(path.string(), ""), cancelled);
    camera.feed = std::make_shared<Feed>(camera, Container::Kind::kCamera);
    return camera;
  }
  std::error_code ignored;
  if (path.string().find("://") != std::string::npos && !fs::exists(path, ignored))
    throw file_error(input_name(path), "is no file, and only http and https links are opened");
  std::vector<fs::path> paths = files_named(path);
  MediaFile file = open_bytes(ByteSource::open(paths.front()), cancelled);
  if (paths.size() > 1)
    file.sequence = std::make_shared<const PictureSequence>(PictureSequence{path.string(), std::move(paths)});
  return file;
}

}  // namespace sandreel
