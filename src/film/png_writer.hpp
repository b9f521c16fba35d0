#pragma once

#include <string>

#include "film/film_writer.hpp"
#include "film/picture_converter.hpp"
#include "platform/file_names.hpp"

namespace sandreel {

/// Turns pictures into the bytes of PNG files, with the settings stored in them.
class PngEncoder {
 public:
  PngEncoder(Size size, std::string settings, bool transparent = false);

  [[nodiscard]] std::string encode(const ColourPicture& picture);

 private:
  PictureConverter converter_;
  AvCodec encoder_ = new_encoder(AV_CODEC_ID_PNG);
  std::string settings_;
};

/// A film as numbered PNG files. Each gets its name as soon as it is complete.
class PngSequence final : public FilmWriter {
 public:
  explicit PngSequence(const FilmSpec& spec);

  void write(const ColourPicture& picture) override;
  void repeat(bool cheaply) override;
  std::int64_t close() override { return bytes_; }
  void commit(Ending ending) override;
  [[nodiscard]] std::string name() const override;

 private:
  NumberedNames names_;
  FileSet replaceable_;
  PngEncoder encoder_;
  std::string last_;
  long count_ = 0;
  std::int64_t bytes_ = 0;
};

}  // namespace sandreel
