#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "film/format.hpp"
#include "film/sound_track.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// The settings of a film that is to be written.
struct FilmSpec {
  std::filesystem::path path;  ///< Its extension picks the format.
  Size size;                   ///< With even sides.
  AVRational rate{30, 1};
  int quality = kDefaultQuality;     ///< From 1 to 100.
  std::optional<double> bit_rate{};  ///< Of the picture; it overrides the quality.
  bool live = false;                 ///< Encodes quickly, and buffers no frames.
  bool transparent = false;
  Draft draft = Draft::kPart;
  FileSet replaceable{};
  std::string settings{};

  /// The colours that will occur, for a GIF's palette. Without them, each frame gets a palette of its own.
  std::vector<std::uint32_t> colours{};

  /// Adds the sound, if there is any.
  std::function<std::unique_ptr<SoundTrack>(Muxer&)> sound{};
};

/// Writes pictures to a video file, or to numbered picture files.
class FilmWriter {
 public:
  FilmWriter() = default;
  FilmWriter(const FilmWriter&) = delete;
  FilmWriter& operator=(const FilmWriter&) = delete;
  virtual ~FilmWriter() = default;

  /// A picture of another size than the film's is fitted into it.
  virtual void write(const ColourPicture& picture) = 0;

  /// Shows the last picture for one more frame. With `cheaply`, a format that can do so stores nothing.
  virtual void repeat(bool cheaply) = 0;

  /// Ends the film, and returns its size in bytes. After a failure to write, it keeps the frames that are
  /// complete.
  virtual std::int64_t close() = 0;

  /// Gives the closed film its name. Without this call, a video file is not left behind.
  virtual void commit(Ending ending) = 0;

  /// For messages: the file, or the first and last of the numbered files.
  [[nodiscard]] virtual std::string name() const = 0;
};

/// Throws Error at once if the place cannot be written.
std::unique_ptr<FilmWriter> open_film(const FilmSpec& spec);

/// Ends a film after a failure. Returns the end of a message that says where its frames are, if it has any.
std::string salvage(FilmWriter& film);

}  // namespace sandreel
