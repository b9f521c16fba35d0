#include "viewer/previews.hpp"

#include <cstring>

#include "media/frame_reader.hpp"
#include "support/embedded.hpp"

namespace sandreel {

ColourPicture preview_of(const std::string& preset) {
  const Video video =
      open_video({ByteSource::in_memory(preset, embedded("assets/previews/" + preset + ".jpg"))});
  FrameReader reader(video, video.stored_size, 0);
  const RawFrame raw = reader.next_raw().value();
  ColourPicture picture(raw.size);
  for (int y = 0; y < raw.size.height; ++y)
    std::memcpy(picture.row(y), raw.bytes + y * raw.stride, sizeof(std::uint32_t) * raw.size.width);
  return picture;
}

}  // namespace sandreel
