#include "libav/camera.hpp"

extern "C" {
#include <libavdevice/avdevice.h>
}

#include <cerrno>
#include <chrono>
#include <new>
#include <thread>
#include <utility>

#include "support/error.hpp"

namespace sandreel {

Owned<AVFormatContext, avformat_close_input> open_camera(const std::string& path) {
  avdevice_register_all();
  const AVInputFormat* kind = av_find_input_format("v4l2");
  if (kind == nullptr) throw file_error(path, "this FFmpeg cannot read cameras");
  AVFormatContext* context = avformat_alloc_context();
  if (context == nullptr) throw std::bad_alloc();
  context->flags |= AVFMT_FLAG_NONBLOCK;
  // The driver takes the nearest. Most cameras give a larger size only slowly, and grains are coarser anyway.
  AVDictionary* options = nullptr;
  av_dict_set(&options, "video_size", "640x480", 0);
  av_dict_set(&options, "framerate", "30", 0);
  const int result = avformat_open_input(&context, path.c_str(), kind, &options);
  av_dict_free(&options);
  if (result == AVERROR(EBUSY)) throw file_error(path, "the camera is in use already");
  av_check(result, path + ": the camera does not start");
  return Owned<AVFormatContext, avformat_close_input>(context);
}

bool read_camera(AVFormatContext& camera, const std::string& path, AVPacket& packet) {
  const int result = av_read_frame(&camera, &packet);
  if (result == AVERROR(EAGAIN) || (result >= 0 && packet.size == 0)) {
    av_packet_unref(&packet);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    return false;
  }
  av_check(result, path + ": the camera has stopped");
  // The camera has only a few buffers, so it gets this one back at once.
  const Owned<AVBufferRef, av_buffer_unref> lent(std::exchange(packet.buf, nullptr));
  av_check(av_packet_make_refcounted(&packet), path);
  const AVStream& stream = *camera.streams[0];
  av_packet_rescale_ts(&packet, stream.time_base, kMicroseconds);
  if (camera.start_time == AV_NOPTS_VALUE) camera.start_time = packet.pts;
  packet.dts = packet.pts -= camera.start_time;
  if (stream.codecpar->codec_id != AV_CODEC_ID_H264) packet.flags |= AV_PKT_FLAG_KEY;
  return true;
}

}  // namespace sandreel
