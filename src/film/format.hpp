#pragma once

#include <array>
#include <filesystem>

namespace sandreel {

enum class FilmFormat { kMp4, kMkv, kWebm, kGif, kPngs };

/// In the order of FilmFormat.
inline constexpr std::array kFilmExtensions{".mp4", ".mkv", ".webm", ".gif", ".png"};

/// By the name's extension; MP4 if it has none. Throws UsageError for an unknown one.
FilmFormat film_format(const std::filesystem::path& path);

constexpr bool carries_sound(FilmFormat format) {
  return format != FilmFormat::kGif && format != FilmFormat::kPngs;
}

/// A GIF's delays are in hundredths of a second, and browsers take a delay of 1 for 10.
constexpr int kFastestGif = 50;

constexpr int kDefaultQuality = 70;

}  // namespace sandreel
