#pragma once

#include "film/film_writer.hpp"
#include "film/muxer.hpp"
#include "film/picture_converter.hpp"

namespace sandreel {

/// Encodes pictures as H.264, VP9 or GIF, with the sound beside them.
class VideoWriter final : public FilmWriter {
 public:
  explicit VideoWriter(const FilmSpec& spec);

  void write(const ColourPicture& picture) override;
  void repeat(bool cheaply) override;
  std::int64_t close() override;
  void commit(Ending ending) override { muxer_.commit(ending); }
  [[nodiscard]] std::string name() const override { return muxer_.path().string(); }

 private:
  void advance(AVFrame* frame);

  Muxer muxer_;
  PictureConverter converter_;
  AvCodec encoder_;
  std::unique_ptr<SoundTrack> sound_;
  std::int64_t frames_ = 0;
  int stream_ = 0;
  bool flushed_ = false;
};

}  // namespace sandreel
