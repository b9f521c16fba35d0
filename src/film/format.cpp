#include "film/format.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {

FilmFormat film_format(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (path == "-") return FilmFormat::kMkv;
  if (extension.empty()) return FilmFormat::kMp4;
  const auto* found = std::ranges::find(kFilmExtensions, extension);
  if (found == kFilmExtensions.end()) {
    throw UsageError(fmt::format("{}: the output's name must end in one of {}", path.string(),
                                 fmt::join(kFilmExtensions, " ")));
  }
  return static_cast<FilmFormat>(found - kFilmExtensions.begin());
}

}  // namespace sandreel
