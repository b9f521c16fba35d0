#include "media/open.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "libav/connection.hpp"
#include "libav/feed.hpp"
#include "platform/input_names.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr const char* kPageReader = "yt-dlp";

std::vector<std::string> lines_in(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream all(text);
  for (std::string line; std::getline(all, line);) {
    if (!trim(line).empty()) lines.emplace_back(trim(line));
  }
  return lines;
}

/// What yt-dlp writes for a page. If it ends with a complaint, that is the Error.
std::shared_ptr<ByteSource> read_page(const std::string& link, const char* task, const char* detail) {
  // One plain file if there is one, since only that can be sought in.
  constexpr const char* kFormats =
      "b[height<=?1080][protocol^=http][protocol!*=dash]/b[height<=?1080]/bv*[height<=?1080]+ba/b";
  const auto check_end = [link](const std::string& errors, std::int64_t bytes) {
    const std::vector<std::string> said = lines_in(errors);
    const auto complaint =
        std::ranges::find_if(said, [](const std::string& line) { return line.starts_with("ERROR"); });
    if (complaint == said.end() && bytes > 0) return;
    if (said.empty()) throw file_error(link, "yt-dlp finds no video there");
    throw file_error(link, "yt-dlp says " + (complaint != said.end() ? *complaint : said.back()));
  };
  return open_program(link,
                      {kPageReader, "--quiet", "--no-playlist", "--playlist-items", "1", "--format", kFormats,
                       task, detail, "--", link},
                      check_end);
}

/// The title, and then the addresses.
std::vector<std::string> look_up(const std::string& link, const Cancelled& cancelled) {
  constexpr std::size_t kLongestAnswer = 1 << 20;
  const std::shared_ptr<ByteSource> answer = read_page(link, "--get-title", "--get-url");
  std::string text;
  std::array<char, 4096> bytes{};
  for (std::size_t count = 1; count > 0 && text.size() < kLongestAnswer;) {
    count = answer->read(std::ssize(text), bytes, cancelled);
    text.append(bytes.data(), count);
  }
  return lines_in(text);
}

Video open_page(const std::string& link, Tracks tracks, const Cancelled& cancelled) {
  const std::vector<std::string> lines = look_up(link, cancelled);
  if (lines.empty() || !is_link(lines.back()))
    throw file_error(link, "yt-dlp finds no video there that has an http or https link");
  const auto open = [&](MediaFile file) {
    if (lines.size() > 1) file.title = lines.front();
    return open_video(file, tracks);
  };
  const auto through_reader = [&] { return open(open_bytes(read_page(link, "--output", "-"), cancelled)); };
  if (lines.size() > 2) return through_reader();  // the picture and the sound are apart
  try {
    return open(open_link(link, lines.back(), cancelled));
  } catch (const NotMedia&) {
    return through_reader();  // it comes in pieces
  } catch (const Refused&) {
    return through_reader();  // it needs the page's cookies
  }
}

Video open_unmirrored(const std::filesystem::path& name, Tracks tracks, const Cancelled& cancelled) {
  try {
    return open_video(open_media(name, cancelled), tracks);
  } catch (const NotMedia& problem) {
    if (!is_link(name)) throw;
    if (!is_installed(kPageReader))
      throw Error(fmt::format("{}; install yt-dlp to play the videos of pages", problem.what()));
  } catch (const Refused& refusal) {
    if (!is_installed(kPageReader)) throw;
    try {
      return open_page(name.string(), tracks, cancelled);
    } catch (const Error&) {
      throw Error(fmt::format("{}, and yt-dlp finds no video there", refusal.what()));
    }
  }
  return open_page(name.string(), tracks, cancelled);
}

}  // namespace

Video open_named(const std::filesystem::path& name, Tracks tracks, std::optional<bool> mirror,
                 const Cancelled& cancelled) {
  Video video = open_unmirrored(name, tracks, cancelled);
  if (mirror.value_or(video.file.feed && video.file.feed->is_camera())) {
    // The corrections mirror before they turn.
    Corrections& corrections = video.corrections;
    corrections.mirrored = !corrections.mirrored;
    corrections.quarter_turns = (4 - corrections.quarter_turns) % 4;
    corrections.degrees = -corrections.degrees;
  }
  return video;
}

}  // namespace sandreel
