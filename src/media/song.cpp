#include "media/song.hpp"

#include <glib.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "libav/container.hpp"
#include "media/sound_file.hpp"
#include "media/title.hpp"
#include "platform/input_names.hpp"
#include "support/error.hpp"
#include "support/owned.hpp"

namespace sandreel {
namespace {

std::string tag_of(const AVDictionary* tags, const char* name) {
  const AVDictionaryEntry* tag = av_dict_get(tags, name, nullptr, 0);
  return tag != nullptr ? tag->value : "";
}

/// The front, if it has several pictures. One that cannot be read is passed over.
std::optional<Video> open_cover(const AVFormatContext& format, const std::string& name) {
  std::vector<const AVStream*> streams(format.streams, format.streams + format.nb_streams);
  std::ranges::stable_partition(
      streams, [](const AVStream* stream) { return tag_of(stream->metadata, "comment") == "Cover (front)"; });
  for (const AVStream* stream : streams) {
    if (stream->attached_pic.size == 0) continue;
    try {
      Video cover = open_video({ByteSource::in_memory(name, std::string(bytes_of(stream->attached_pic)))});
      if (cover.still) return cover;
    } catch (const Error&) {
      continue;
    }
  }
  return std::nullopt;
}

/// The name of a file or a link, as a title.
std::string words_in(const std::string& name) {
  std::string stem = std::filesystem::path(short_name(name)).stem().string();
  if (const Owned<char, g_free> plain(is_link(name) ? g_uri_unescape_string(stem.c_str(), nullptr) : nullptr);
      plain)
    stem = plain.get();
  std::ranges::replace(stem, '_', ' ');
  return stem;
}

/// Words that no font can draw are passed over. Ogg keeps its tags with the stream.
Video open_song_title(const AVFormatContext& format, const SoundFile& sound, float aspect) {
  const std::string& name = sound.file.name();
  for (const std::string& words : {tag_of(format.metadata, "title"),
                                   tag_of(format.streams[sound.stream]->metadata, "title"), words_in(name)}) {
    try {
      return open_title({Owned<char, g_free>(g_utf8_make_valid(words.c_str(), -1)).get()}, aspect, name);
    } catch (const Error&) {
      continue;
    }
  }
  return open_title({"Untitled"}, aspect, name);
}

}  // namespace

Video open_song(const MediaFile& file, std::optional<int> track, float aspect) {
  const SoundFile sound = open_sound(file, track);
  const Container container(file);
  std::optional<Video> cover = open_cover(container.format(), file.name());
  Video song = cover ? *cover : open_song_title(container.format(), sound, aspect);
  song.song = cover ? Video::Song::kCover : Video::Song::kTitle;
  return with_sound(std::move(song), sound);
}

}  // namespace sandreel
