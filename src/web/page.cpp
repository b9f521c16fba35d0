#include "web/page.hpp"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string_view>
#include <thread>
#include <utility>

#include "platform/child.hpp"
#include "platform/input_names.hpp"
#include "platform/link_text.hpp"
#include "support/owned.hpp"
#include "support/text.hpp"
#include "web/hls.hpp"

namespace sandreel {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kLongestAnswer = 64 << 20;
constexpr std::int64_t kLongestRange = 10 << 20;  // YouTube slows larger requests down

/// Plain files and DASH come first, and nothing larger than the particles could show.
constexpr const char* kFormats =
    "bv*[height<=?1080][protocol^=http]+ba[protocol^=http]/b[height<=?1080][protocol^=http]/"
    "bv*[height<=?1080]+ba/b[height<=?1080]/bv*+ba/b";

/// The rest of the first line that begins so.
std::optional<std::string> line_after(const std::string& text, std::string_view beginning) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(beginning)) return line.substr(beginning.size());
  }
  return std::nullopt;
}

/// Throws what yt-dlp has complained of, if anything.
void check_complaints(const std::string& link, const std::string& errors) {
  std::optional<std::string> complaint = line_after(errors, "ERROR: ");
  if (!complaint) complaint = line_after(errors, "yt-dlp: error: ");  // of its settings
  if (!complaint) return;
  // It begins with "[SITE] ID: ", and the ID may be any piece of the link.
  if (const std::size_t end = complaint->find(": "); complaint->starts_with('[') && end != std::string::npos)
    complaint->erase(0, end + 2);
  complaint->erase(std::min(complaint->find(" (caused by "), complaint->size()));
  throw file_error(without_secrets(link), "yt-dlp says: " + without_secrets_of(link, *complaint));
}

/// yt-dlp has null for much that it does not know.
bool has_field(const Json& object, const char* key) { return object.contains(key) && !object[key].is_null(); }

template <typename Value>
Value field(const Json& object, const char* key, const Value& otherwise) {
  return has_field(object, key) ? object[key].get<Value>() : otherwise;
}

std::string text_field(const Json& object, const char* key) { return field(object, key, std::string()); }

/// Only its log tells which proxies the user's settings name, as a Python dictionary.
Json proxies_in(const std::string& log) {
  std::string text = line_after(log, "[debug] Proxy map: ").value_or("");
  std::ranges::replace(text, '\'', '"');
  return Json::parse(text, nullptr, false);
}

std::optional<std::string> proxy_for(const std::string& link, const Json& proxies) {
  for (const char* key : {lower_case(link).starts_with("https") ? "https" : "http", "all"}) {
    const std::string proxy = text_field(proxies, key);
    if (!proxy.empty()) return proxy == "__noproxy__" ? "" : proxy;
  }
  return std::nullopt;
}

/// From "NAME=VALUE; Domain=DOMAIN; Secure; NAME="VALUE"; ...", where a quoted value has C's escapes.
std::string cookie_header(const std::string& cookies) {
  constexpr std::array kAttributes{"Domain", "Expires", "Path", "Secure", "Version"};
  std::string header;
  std::istringstream parts(cookies);
  for (std::string part; std::getline(parts >> std::ws, part, ';');) {
    const std::string name = part.substr(0, part.find('='));
    if (name == part || std::ranges::count(kAttributes, name) > 0) continue;
    std::string value = part.substr(name.size() + 1);
    if (value.size() > 1 && value.starts_with('"'))
      value = Owned<char, g_free>(g_strcompress(value.substr(1, value.size() - 2).c_str())).get();
    header += fmt::format("{}{}={}", header.empty() ? "Cookie: " : "; ", name, value);
  }
  return header;
}

std::vector<std::string> headers_of(const Json& format) {
  std::vector<std::string> headers;
  const Json given = field(format, "http_headers", Json::object());
  for (const auto& [name, value] : given.items()) {
    if (value.is_string() && lower_case(name) != "accept-encoding")
      headers.push_back(fmt::format("{}: {}", name, value.get<std::string>()));
  }
  if (!given.contains("Cookie")) headers.push_back(cookie_header(text_field(format, "cookies")));
  std::erase_if(headers, [](const std::string& line) {
    return line.empty() || line.find_first_of("\r\n") != std::string::npos;
  });
  return headers;
}

/// A link that was found at `base`. Only the same server is told who the user is.
Address address_from(const Address& base, const std::string& found) {
  Address address{with_login_of(base.link, found), base.headers, base.proxy};
  if (same_server(base.link, found)) return address;
  std::erase_if(address.headers, [](const std::string& line) {
    return lower_case(line).starts_with("cookie:") || lower_case(line).starts_with("authorization:");
  });
  return address;
}

/// Keeps the page's secrets from the video's server, and gives the login to the page's own server alone.
void place_secrets(const std::string& link, Json& format) {
  if (has_field(format, "http_headers")) {
    for (const auto& header : format["http_headers"].items()) {
      if (lower_case(header.key()) == "referer" && header.value().is_string())
        header.value() = without_secrets(header.value().get<std::string>());
    }
  }
  const auto add_login = [&](Json& object, const char* key) {
    if (has_field(object, key)) object[key] = with_login_of(link, text_field(object, key));
  };
  for (const char* key : {"url", "fragment_base_url"}) add_login(format, key);
  if (!has_field(format, "fragments")) return;
  for (Json& fragment : format["fragments"]) add_login(fragment, "url");
}

std::vector<Segment> dash_segments(const Json& format, const std::string& manifest) {
  std::vector<Segment> segments;
  for (const Json& fragment : field(format, "fragments", Json::array())) {
    const std::string link = field(fragment, "url", text_field(fragment, "path"));
    segments.push_back(
        {{resolve_link(text_field(format, "fragment_base_url"), link)}, field(fragment, "duration", 0.0)});
  }
  // Such a template lists no segments: their number is worked out from rounded times, and may be one too
  // many.
  if (!segments.empty()) {
    segments.back().may_be_absent =
        g_regex_match_simple(R"(SegmentTemplate[^>]*\sduration\s*=)", manifest.c_str(), G_REGEX_RAW,
                             GRegexMatchFlags{}) != 0;
  }
  return segments;
}

/// Reads a list of segments, as yt-dlp does not give those of HLS, nor always say that one is live.
std::vector<Segment> listed_segments(const Json& format, const Address& address, Page& page,
                                     const Cancelled& cancelled) try {
  const bool dash = text_field(format, "protocol") == "http_dash_segments";
  Connection connection(page.name, address, 0, cancelled);
  const std::string text = read_up_to(connection, kLongestAnswer, cancelled);
  page.live =
      page.live || (dash ? text.find(R"(type="dynamic")") != std::string::npos : is_live_playlist(text));
  if (dash) return dash_segments(format, text);
  std::vector<Segment> segments = segments_in_playlist(text);
  for (Segment& segment : segments)
    segment.address.link = resolve_link(connection.location(), segment.address.link);
  return segments;
} catch (const Refused&) {
  return {};
}

/// Whether each but a header has a length, by which a time can be found.
bool are_timed(const std::vector<Segment>& segments) {
  return !segments.empty() && segments.back().seconds > 0 && segments.front().seconds >= 0 &&
         std::all_of(segments.begin() + 1, segments.end(),
                     [](const Segment& each) { return each.seconds > 0; });
}

PageFormat read_format(const Json& format, const Json& proxies, Page& page, const Cancelled& cancelled) {
  const std::string found = text_field(format, "url");
  if (!is_link(found))
    throw file_error(page.name, "yt-dlp finds no video there that has an http or https link");
  const std::optional<std::string> proxy = proxy_for(found, proxies);
  if (page.proxy.empty()) page.proxy = proxy.value_or("");
  // One that has exceptions is the environment's, which libcurl reads by itself.
  PageFormat result{{found, headers_of(format), proxies.contains("no") ? std::nullopt : proxy}};
  const std::string protocol = field(format, "protocol", std::string("http"));
  result.hls = protocol.starts_with("m3u8");
  if (page.live || has_field(format, "extra_param_to_segment_url") || has_field(format, "hls_aes"))
    return result;
  if (protocol == "http" || protocol == "https") {
    result.kind = PageFormat::Kind::kFile;
    result.address.longest_range = kLongestRange;
  } else if (protocol == "http_dash_segments" || result.hls) {
    result.segments = listed_segments(format, result.address, page, cancelled);
    if (are_timed(result.segments)) result.kind = PageFormat::Kind::kSegments;
    for (Segment& segment : result.segments) {
      const std::optional<std::int64_t> range = segment.address.longest_range;
      segment.address = address_from(result.address, segment.address.link);
      segment.address.longest_range = range;
    }
  }
  return result;
}

/// A site may refuse a format for as long as its advertisement would last.
void wait_until_available(const Json& format, const std::string& name, const Cancelled& cancelled) {
  while (static_cast<double>(std::time(nullptr)) < field(format, "available_at", 0.0)) {
    if (cancelled()) throw file_error(name, kStoppedReading);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

Page read_answer(Json video, const std::string& link, const std::string& log, const Cancelled& cancelled) {
  while (video.contains("entries")) video = Json(video["entries"].at(0));
  video.erase("formats");
  Json formats = field(video, "requested_formats", Json::array({video}));
  Page page{.name = without_secrets(link),
            .title = text_field(video, "title"),
            .picture = {},
            .live = field(video, "is_live", false)};
  if (has_field(video, "duration")) page.seconds = video["duration"].get<double>();
  for (Json& format : formats) {
    place_secrets(link, format);
    wait_until_available(format, page.name, cancelled);
    const bool only_sound = formats.size() > 1 && text_field(format, "vcodec") == "none";
    (only_sound ? page.sound.emplace() : page.picture) =
        read_format(format, proxies_in(log), page, cancelled);
  }
  page.info = Json{{"id", "video"},          {"title", "video"},
                   {"extractor", "generic"}, {"extractor_key", "Generic"},
                   {"is_live", page.live},   {"formats", formats}}
                  .dump(-1, ' ', true);  // in ASCII, as yt-dlp reads it in the system's encoding
  return page;
}

}  // namespace

Page look_up_page(const std::string& link, const Cancelled& cancelled) {
  std::string log;
  std::vector<std::string> command{kPageReader,        "-J",       "--verbose", "--no-colors",
                                   "--encoding=utf-8", "--format", kFormats};
  // One video, whatever the user's settings say; and none of what they would do beside.
  command.insert(command.end(), {"--no-playlist", "--playlist-items=1", "--no-flat-playlist",
                                 "--no-batch-file", "--no-live-from-start", "--max-downloads=999"});
  command.insert(command.end(), {"--simulate", "--no-download-archive", "--no-mark-watched", "--no-exec",
                                 "--paths=.", "--", link});
  const std::shared_ptr<ByteSource> reader =
      open_program(without_secrets(link), command, "", [&](const std::string& errors) { log = errors; });
  const std::string output = read_up_to(*reader, kLongestAnswer, cancelled);
  check_complaints(link, log);
  try {
    // The user's settings may print other lines before it.
    const std::string_view lines = trim(output);
    return read_answer(Json::parse(lines.substr(lines.rfind('\n') + 1)), link, log, cancelled);
  } catch (const Json::exception&) {
    throw file_error(without_secrets(link), "yt-dlp finds no video there");
  }
}

std::shared_ptr<ByteSource> stream_page(const Page& page) {
  // yt-dlp may hand any stream over to ffmpeg, which passes by a proxy of another kind without a word.
  if (page.proxy.find("://") != std::string::npos && !page.proxy.starts_with("http://")) {
    throw file_error(page.name,
                     "can be fetched only as a stream, which cannot go through a SOCKS or HTTPS proxy; "
                     "name an http:// proxy");
  }
  // The answer has the cookies, so no setting is needed but the proxy; and others may write files.
  std::vector<std::string> command{kPageReader, "--ignore-config",
                                   "--quiet",   "--load-info-json",
                                   "-",         "--format",
                                   "bv*+ba/b",  "--output",
                                   "-",         "--abort-on-unavailable-fragment"};
  if (const std::optional<std::string>& proxy = page.picture.address.proxy)
    command.insert(command.end(), {"--proxy", *proxy});
  // yt-dlp's own downloader forgets a playlist's login when it asks for the key and the segments.
  if (page.live || page.sound || (page.picture.hls && has_login(page.picture.address.link))) {
    if (!is_installed("ffmpeg"))
      throw file_error(page.name, "yt-dlp needs the ffmpeg program to fetch this; install it");
    // Its own choice would be MPEG-TS, which holds neither VP9 nor AV1. Matroska in a pipe takes no AAC from
    // MPEG-TS.
    command.insert(command.end(), {"--downloader", "ffmpeg", "--downloader-args", "ffmpeg_o:-f nut"});
  }
  return open_program(page.name, command, page.info,
                      [name = page.name](const std::string& errors) { check_complaints(name, errors); });
}

}  // namespace sandreel
