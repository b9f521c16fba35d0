#pragma once

#include <array>
#include <filesystem>

namespace sandreel {

enum class FilmFormat { kMp4, kMkv, kWebm, kGif, kPngs, kMov };

/// In the order of FilmFormat.
inline constexpr std::array kFilmExtensions{".mp4", ".mkv", ".webm", ".gif", ".png", ".mov"};

/// By the name's extension; MP4 if it has none, and Matroska for "-". Throws UsageError for an unknown one.
FilmFormat film_format(const std::filesystem::path& path);

constexpr bool carries_sound(FilmFormat format) {
  return format != FilmFormat::kGif && format != FilmFormat::kPngs;
}

constexpr bool carries_alpha(FilmFormat format) {
  return format == FilmFormat::kPngs || format == FilmFormat::kMov || format == FilmFormat::kWebm;
}

/// These two are one family, with an index that is written last.
constexpr bool is_indexed(FilmFormat format) {
  return format == FilmFormat::kMp4 || format == FilmFormat::kMov;
}

/// A GIF's delays are in hundredths of a second, and browsers take a delay of 1 for 10.
constexpr int kFastestGif = 50;

constexpr int kDefaultQuality = 70;

}  // namespace sandreel
