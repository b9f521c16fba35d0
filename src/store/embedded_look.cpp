#include "store/embedded_look.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>

#include "libav/container.hpp"
#include "params/preset.hpp"
#include "support/error.hpp"

namespace sandreel {
namespace {

using namespace std::string_view_literals;

/// The start of the settings, which tells them from any other comment.
constexpr std::string_view kSettingsMark = "# A sandreel preset";

constexpr std::size_t kLargestSettings = 16'000'000;              // bytes: Matroska can store no longer text
constexpr std::int64_t kSearched = kLargestSettings * 101 / 100;  // at the start of a PNG or the end of a GIF
constexpr std::size_t kGifBlock = 255;
constexpr std::size_t kPngHeaderBytes = 33;  // the signature and IHDR
constexpr std::string_view kPngKeyword = "Comment\0"sv;

std::string big_endian(std::size_t number) {
  return {static_cast<char>(number >> 24U), static_cast<char>(number >> 16U), static_cast<char>(number >> 8U),
          static_cast<char>(number)};
}

std::string bytes_at(const std::shared_ptr<ByteSource>& file, std::int64_t offset) {
  std::string bytes(std::min(kSearched, file->size()), '\0');
  bytes.resize(file->read(std::max<std::int64_t>(offset, 0), bytes, [] { return true; }));
  return bytes;
}

std::string from_png(std::string_view opening) {
  const std::size_t mark = opening.find(kSettingsMark);
  const std::size_t before = "sizetEXt"sv.size() + kPngKeyword.size();
  if (mark == std::string_view::npos || mark < before) return "";
  std::size_t length = 0;
  for (const char byte : opening.substr(mark - before, 4)) length = length << 8U | static_cast<Byte>(byte);
  return std::string(opening.substr(mark, length - kPngKeyword.size()));
}

std::string from_gif(std::string_view ending) {
  const std::size_t mark = ending.rfind(kSettingsMark);
  if (mark == std::string_view::npos || mark == 0) return "";
  std::string text;
  for (std::size_t at = mark - 1; at < ending.size() && ending[at] != 0;) {
    const std::size_t length = static_cast<Byte>(ending[at]);
    text += ending.substr(at + 1, length);
    at += 1 + length;
  }
  return text;
}

std::string from_tags(const std::shared_ptr<ByteSource>& file) {
  const Container container({file});
  const AVDictionaryEntry* tag = av_dict_get(container.format().metadata, "comment", nullptr, 0);
  return tag == nullptr ? "" : tag->value;
}

}  // namespace

std::string film_settings(const Params& params, std::uint64_t seed) {
  std::string text =
      fmt::format("{}, as used with --seed {}\n{}", kSettingsMark, seed, format_values(params));
  if (text.size() > kLargestSettings) throw Error("the show is over 16 MB, too large to store in a film");
  return text;
}

std::string gif_comment(std::string_view settings) {
  std::string bytes = "\x21\xFE";
  for (std::size_t at = 0; at < settings.size(); at += kGifBlock) {
    const std::string_view block = settings.substr(at, kGifBlock);
    bytes.append(1, static_cast<char>(block.size())).append(block);
  }
  return bytes + '\0';
}

std::string with_png_comment(std::string png, std::string_view settings) {
  const std::string chunk = std::string("tEXt").append(kPngKeyword).append(settings);
  const uLong check = crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
  png.insert(kPngHeaderBytes, big_endian(chunk.size() - 4) + chunk + big_endian(check));
  return png;
}

std::optional<std::string> stored_settings(const std::shared_ptr<ByteSource>& file) {
  const std::string opening = bytes_at(file, 0);
  std::string settings;
  if (opening.starts_with("\x89PNG")) {
    settings = from_png(opening);
  } else if (opening.starts_with("GIF8")) {
    settings = from_gif(bytes_at(file, file->size() - kSearched));
  } else if ((opening.find("ftyp") == 4 && opening[0] == 0) || opening.starts_with("\x1A\x45\xDF\xA3")) {
    settings = from_tags(file);
  } else {
    return std::nullopt;
  }
  if (!settings.starts_with(kSettingsMark)) {
    throw file_error(file->name(),
                     "holds no sandreel settings: it was not made by sandreel, or has been converted");
  }
  return settings;
}

}  // namespace sandreel
