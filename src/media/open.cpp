#include "media/open.hpp"

#include <fmt/format.h>

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "libav/feed.hpp"
#include "media/song.hpp"
#include "platform/cameras.hpp"
#include "platform/child.hpp"
#include "platform/input_names.hpp"
#include "support/embedded.hpp"
#include "web/download.hpp"
#include "web/page.hpp"

namespace sandreel {
namespace {

MediaFile open_format(const Page& page, const PageFormat& format, const Cancelled& cancelled) {
  if (format.kind == PageFormat::Kind::kSegments) {
    const auto segments = std::make_shared<Segments>(page.name, format.segments);
    return {.bytes = segments->from(0), .segments = segments, .cancelled = cancelled};
  }
  auto connection = std::make_unique<Connection>(page.name, format.address, 0, cancelled);
  if (connection->length().value_or(0) == 0) throw NotMedia(file_error(page.name, "has no length"));
  return open_bytes(std::make_shared<Download>(format.address, std::move(connection)), cancelled);
}

/// Nothing if only yt-dlp can fetch it.
std::optional<Video> open_as_files(const Page& page, Tracks tracks, const Cancelled& cancelled) try {
  if (page.live || page.picture.kind == PageFormat::Kind::kOther ||
      (page.sound && page.sound->kind == PageFormat::Kind::kOther))
    return std::nullopt;
  return open_video(open_format(page, page.picture, cancelled), tracks,
                    page.sound ? std::optional(open_format(page, *page.sound, cancelled)) : std::nullopt);
} catch (const NotMedia&) {
  return std::nullopt;
} catch (const Refused& refusal) {
  if (refusal.status == Refused::kNotFound) throw;  // ffmpeg would skip a missing segment without a word
  return std::nullopt;
}

Video open_page(const std::string& link, Tracks tracks, const Cancelled& cancelled) {
  const Page page = look_up_page(link, cancelled);
  std::optional<Video> video = open_as_files(page, tracks, cancelled);
  if (!video) {
    video = open_video(open_bytes(stream_page(page), cancelled), tracks);
    if (page.seconds && !page.live) video->stream_duration = *page.seconds - 0.5;
  }
  video->file.title = page.title;
  return *std::move(video);
}

Video open_unmirrored(const std::filesystem::path& name, Tracks tracks, const Cancelled& cancelled) {
  try {
    return open_video(open_media(name, cancelled), tracks);
  } catch (const NotMedia& problem) {
    if (!is_link(name)) throw;
    if (!is_installed(kPageReader))
      throw Error(fmt::format("{}; install yt-dlp to play the videos of pages", problem.what()));
  } catch (const Refused& refusal) {
    // Sites turn away what is no browser in many ways, and yt-dlp may have cookies or a proxy.
    if (refusal.status == Refused::kUnauthorised || refusal.status == Refused::kNotFound ||
        !is_installed(kPageReader))
      throw;
    try {
      return open_page(name.string(), tracks, cancelled);
    } catch (const Error& problem) {
      std::string_view cause = problem.what();
      if (const std::string prefix = input_name(name) + ": "; cause.starts_with(prefix))
        cause.remove_prefix(prefix.size());
      throw Error(fmt::format("{}; {}", refusal.what(), cause));
    }
  }
  return open_page(name.string(), tracks, cancelled);
}

Video open_picture(const InputRequest& request, Tracks tracks, const Cancelled& cancelled) try {
  if (request.title) return open_title(*request.title, request.aspect);
  if (request.name) return open_unmirrored(*request.name, tracks, cancelled);
  return open_video({ByteSource::in_memory("demo", embedded("assets/demo.mp4"))}, tracks);
} catch (const OnlySound& song) {
  return open_song(song.file, tracks.sound, request.aspect);
}

}  // namespace

SoundFile open_named_sound(const std::filesystem::path& name, std::optional<int> track,
                           const Cancelled& cancelled) try {
  if (is_pipe(name) || is_camera(name))
    throw file_error(input_name(name), "--sound takes a file or a link to one, and no pipe or device");
  return open_sound(open_media(name, cancelled), track);
} catch (const NotMedia&) {
  throw file_error(input_name(name), "is not a sound file, or not of a kind that FFmpeg knows");
}

Video open_requested(const InputRequest& request, const Cancelled& cancelled) {
  // The sound comes first, since a stream can be opened only once.
  const std::optional<SoundFile> sound =
      request.sound ? std::optional(open_named_sound(*request.sound, request.tracks.sound, cancelled))
                    : std::nullopt;
  Video video = open_picture(request, sound ? Tracks{request.tracks.picture} : request.tracks, cancelled);
  if (sound) video = with_sound(std::move(video), *sound);
  if (request.name && request.mirror.value_or(video.file.feed && video.file.feed->is_camera())) {
    // The corrections mirror before they turn.
    Corrections& corrections = video.corrections;
    corrections.mirrored = !corrections.mirrored;
    corrections.quarter_turns = (4 - corrections.quarter_turns) % 4;
    corrections.degrees = -corrections.degrees;
  }
  return video;
}

}  // namespace sandreel
