#pragma once

extern "C" {
#include <libswscale/swscale.h>
}

#include <memory>
#include <optional>
#include <string>

#include "output/muxer.hpp"
#include "output/sound_track.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// Encodes pictures as H.264, with the original sound beside them.
class VideoWriter {
 public:
  /// The sides of `size` are even.
  VideoWriter(const std::string& path, Size size, AVRational rate, const std::optional<SoundSource>& sound);

  void write(const ColourPicture& picture);

  /// Without this call, no file is left behind.
  void finish(Ending ending);
  [[nodiscard]] const std::string& path() const { return muxer_.path(); }

 private:
  Muxer muxer_;
  AvCodec encoder_ = new_encoder(AV_CODEC_ID_H264);
  AvFrame frame_ = new_frame();
  Owned<SwsContext, sws_freeContext> converter_;
  std::unique_ptr<SoundTrack> sound_;
  int stream_ = 0;
};

}  // namespace sandreel
