#pragma once

#include "libav/decoder.hpp"
#include "libav/filter_graph.hpp"
#include "libav/handles.hpp"
#include "libav/media_file.hpp"

namespace sandreel {

/// The stream that holds the opacity of an animated AVIF's pictures. Negative if there is none.
int find_alpha_stream(const AVFormatContext& format, int picture_stream);

/// Decodes such a stream in step with the pictures.
class AlphaTrack {
 public:
  AlphaTrack(const MediaFile& file, int stream, double start_seconds);

  /// Gives the picture the alpha channel of its time. Pictures must come in order.
  void add_to(AVFrame& picture);

 private:
  Decoder decoder_;
  FilterGraph with_alpha_{"format=yuva444p|gbrap"};
  FilterGraph to_bytes_{"format=gray"};
  AvFrame alpha_ = new_frame();
};

}  // namespace sandreel
