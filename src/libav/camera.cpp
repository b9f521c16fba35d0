#include "libav/camera.hpp"

extern "C" {
#include <libavdevice/avdevice.h>
}

#include <cerrno>
#include <chrono>
#include <new>
#include <thread>
#include <utility>

#include "platform/cameras.hpp"
#include "support/error.hpp"

namespace sandreel {

namespace {

using CameraHandle = Owned<AVFormatContext, avformat_close_input>;

constexpr int kCameraRate = 30;

enum class CameraMode { kRaw, kJpeg, kItsOwn };

/// Returns FFmpeg's result.
int start_camera(const CameraAddress& address, CameraMode mode, CameraHandle& camera) {
  camera.reset();  // a camera serves one reader at a time
  const AVInputFormat* kind = av_find_input_format(address.format);
  if (kind == nullptr) throw Error("this FFmpeg cannot read cameras");
  AVFormatContext* context = avformat_alloc_context();
  if (context == nullptr) throw std::bad_alloc();
  context->flags |= AVFMT_FLAG_NONBLOCK;
  if (mode == CameraMode::kJpeg) context->video_codec_id = AV_CODEC_ID_MJPEG;
  // Most cameras give a larger size only slowly, and grains are coarser anyway.
  AVDictionary* options = nullptr;
  if (mode != CameraMode::kItsOwn) {
    av_dict_set(&options, "video_size", "640x480", 0);
    av_dict_set_int(&options, "framerate", kCameraRate, 0);
  }
  const int result = avformat_open_input(&context, address.address.c_str(), kind, &options);
  av_dict_free(&options);
  camera.reset(context);
  return result;
}

/// As the driver has granted it. One that does not say is taken to be fast enough.
double granted_rate(const AVFormatContext& camera) {
  const AVRational rate = camera.streams[0]->avg_frame_rate;
  return rate.num > 0 && rate.den > 0 ? av_q2d(rate) : kCameraRate;
}

}  // namespace

Owned<AVFormatContext, avformat_close_input> open_camera(const std::string& path) {
  avdevice_register_all();
  CameraHandle camera;
  const CameraAddress address = address_of_camera(path);
  int result = start_camera(address, CameraMode::kRaw, camera);
  // USB 2 carries raw pictures only slowly, at a size that some cameras do not go below.
  if (const double raw = result < 0 ? kCameraRate : granted_rate(*camera); raw < kCameraRate - 1) {
    if (start_camera(address, CameraMode::kJpeg, camera) < 0 || granted_rate(*camera) <= raw)
      result = start_camera(address, CameraMode::kRaw, camera);
  }
  // Linux grants the nearest size and rate, but Windows only those that the camera lists.
  if (result < 0) result = start_camera(address, CameraMode::kItsOwn, camera);
  if (result == AVERROR(EBUSY)) throw file_error(path, "the camera is in use already");
  av_check(result, path + ": the camera does not start");
  return camera;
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
