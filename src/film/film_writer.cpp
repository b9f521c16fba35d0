#include "film/film_writer.hpp"

#include "film/png_writer.hpp"
#include "film/video_writer.hpp"
#include "support/error.hpp"

namespace sandreel {

std::unique_ptr<FilmWriter> open_film(const FilmSpec& spec) {
  if (film_format(spec.path) == FilmFormat::kPngs) return std::make_unique<PngSequence>(spec);
  return std::make_unique<VideoWriter>(spec);
}

std::string salvage(FilmWriter& film) {
  // The first try may itself run out of room, after which the second writes nothing more.
  for (int tries = 0; tries < 2; ++tries) {
    try {
      if (film.close() == 0) break;
      film.commit(Ending::kEarly);
      return "; what was written is kept in " + film.name();
    } catch (const Error&) {
      continue;
    }
  }
  return "";
}

}  // namespace sandreel
