#include "viewer/joining.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>
#include <vector>

#include "libav/container.hpp"
#include "libav/media_file.hpp"
#include "support/error.hpp"

namespace sandreel {
namespace {

enum class Kind { kSong, kStill, kOther };

Kind kind_of_file(const std::filesystem::path& name) try {
  if (!opens_at_once(name)) return Kind::kOther;
  const MediaFile file = open_media(name);
  if (file.feed) return Kind::kOther;
  const Container container(file);
  if (pick_stream(file.name(), container.format(), AVMEDIA_TYPE_AUDIO, std::nullopt) < 0)
    return open_video(file).still ? Kind::kStill : Kind::kOther;
  return pick_stream(file.name(), container.format(), AVMEDIA_TYPE_VIDEO, std::nullopt) < 0 ? Kind::kSong
                                                                                            : Kind::kOther;
} catch (const Error&) {
  return Kind::kOther;  // opening it says why
}

InputList with_song(InputList picture, const std::filesystem::path& song) {
  picture.choices.sound = song;
  picture.choices.tracks.sound.reset();
  picture.choices.start = 0;
  return picture;
}

}  // namespace

Joinable joinable_in(const InputList& list, const Video& playing) {
  if (!playing.still || list.choices.in_list || list.demo()) return {};
  if (playing.song == Video::Song::kNone) return {list, list.choices.sound};
  return {std::nullopt, list.choices.sound.value_or(list.names.at(list.index))};
}

InputList joined(InputList opened, const Joinable& shown) {
  std::vector<std::filesystem::path>& names = opened.names;
  if (names.size() == 2) {
    const std::vector kinds{kind_of_file(names[0]), kind_of_file(names[1])};
    if (!std::ranges::is_permutation(kinds, std::vector{Kind::kSong, Kind::kStill})) return opened;
    if (kinds[0] == Kind::kSong) std::swap(names[0], names[1]);
    const std::filesystem::path song = names.back();
    names.pop_back();
    return with_song(std::move(opened), song);
  }
  if (names.size() != 1 || (!shown.picture && !shown.sound)) return opened;
  const Kind kind = kind_of_file(names.front());
  if (kind == Kind::kSong && shown.picture) return with_song(*shown.picture, names.front());
  if (kind == Kind::kStill && shown.sound) return with_song(std::move(opened), *shown.sound);
  return opened;
}

}  // namespace sandreel
