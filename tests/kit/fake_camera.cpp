// Preloaded, this makes any device that can be mapped answer as a V4L2 camera does. Its 30 grey pictures a
// second are white in their left third. It is unplugged after $CAMERA_PICTURES of them.
// With $CAMERA_JPEG it can also give that file, as MJPEG. $CAMERA_RAW_RATE and $CAMERA_JPEG_RATE are the
// rates that it grants, and $CAMERA_IO_MC makes it a stage of a media controller.
#include <dlfcn.h>
#include <linux/videodev2.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <mutex>
#include <string>

namespace {

constexpr unsigned kWidth = 160;
constexpr unsigned kHeight = 120;
constexpr unsigned kBytes = kWidth * kHeight;
constexpr long kBufferStep = 1L << 30;  // offsets that no file is mapped at

std::array<unsigned char*, 4> buffers;
std::deque<unsigned> queued;
std::mutex lock;
long next_picture = 0;
long pictures = 0;
bool compressed = false;

const char* setting(const char* name) { return std::getenv(name); }  // NOLINT(concurrency-mt-unsafe)

unsigned rate() {
  const char* given = setting(compressed ? "CAMERA_JPEG_RATE" : "CAMERA_RAW_RATE");
  return given != nullptr ? static_cast<unsigned>(std::stoi(given)) : 30;
}

int fail(int cause) {
  errno = cause;
  return -1;
}

int give_picture(v4l2_buffer& buffer) {
  const long now = std::chrono::steady_clock::now().time_since_epoch() / std::chrono::microseconds(1);
  const char* last = setting("CAMERA_PICTURES");
  const long interval = 1000000 / rate();  // microseconds
  if (last != nullptr && pictures == std::stol(last)) return fail(ENODEV);
  if (now < next_picture || queued.empty()) return fail(EAGAIN);
  const long taken = now - next_picture < 4 * interval ? next_picture : now;
  next_picture = taken + interval;
  ++pictures;
  buffer.index = queued.front();
  queued.pop_front();
  buffer.bytesused = kBytes;
  buffer.timestamp = {taken / 1000000, taken % 1000000};
  for (unsigned k = 0; k < kBytes; ++k) buffers.at(buffer.index)[k] = k % kWidth < kWidth / 3 ? 255 : 0;
  if (compressed) {
    std::ifstream file(setting("CAMERA_JPEG"), std::ios::binary);
    buffer.bytesused =
        static_cast<unsigned>(file.read(reinterpret_cast<char*>(buffers.at(buffer.index)), kBytes).gcount());
  }
  return 0;
}

int answer(unsigned request, void* argument) {
  const std::scoped_lock guard(lock);
  auto* buffer = static_cast<v4l2_buffer*>(argument);
  switch (request) {
    case VIDIOC_QUERYCAP:
      *static_cast<v4l2_capability*>(argument) = {
          {}, "Test camera", {}, 0, V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING, 0, {}};
      if (setting("CAMERA_IO_MC") != nullptr)
        static_cast<v4l2_capability*>(argument)->capabilities |= V4L2_CAP_IO_MC;
      return 0;
    case VIDIOC_S_FMT: {
      v4l2_pix_format& format = static_cast<v4l2_format*>(argument)->fmt.pix;
      format.width = kWidth;
      format.height = kHeight;
      compressed = format.pixelformat == V4L2_PIX_FMT_MJPEG && setting("CAMERA_JPEG") != nullptr;
      format.pixelformat = compressed ? V4L2_PIX_FMT_MJPEG : V4L2_PIX_FMT_GREY;
      return 0;
    }
    case VIDIOC_G_PARM:
    case VIDIOC_S_PARM:
      static_cast<v4l2_streamparm*>(argument)->parm.capture.capability = V4L2_CAP_TIMEPERFRAME;
      static_cast<v4l2_streamparm*>(argument)->parm.capture.timeperframe = {1, rate()};
      return 0;
    case VIDIOC_G_INPUT: *static_cast<int*>(argument) = 0; return 0;
    case VIDIOC_REQBUFS:
      queued.clear();
      static_cast<v4l2_requestbuffers*>(argument)->count = buffers.size();
      return 0;
    case VIDIOC_QUERYBUF:
      buffer->length = kBytes;
      buffer->m.offset = kBufferStep + buffer->index;
      return 0;
    case VIDIOC_QBUF: queued.push_back(buffer->index); return 0;
    case VIDIOC_DQBUF: return give_picture(*buffer);
    case VIDIOC_G_STD: return fail(ENODATA);
    default: return 0;
  }
}

}  // namespace

extern "C" int ioctl(int device, unsigned long request, void* argument) {
  if (_IOC_TYPE(request) == 'V') return answer(static_cast<unsigned>(request), argument);
  return reinterpret_cast<decltype(&ioctl)>(dlsym(RTLD_NEXT, "ioctl"))(device, request, argument);
}

extern "C" void* mmap64(void* place, std::size_t size, int rights, int flags, int file, long offset) {
  const auto real = reinterpret_cast<decltype(&mmap64)>(dlsym(RTLD_NEXT, "mmap64"));
  if (size != kBytes || offset < kBufferStep) return real(place, size, rights, flags, file, offset);
  return buffers.at(offset - kBufferStep) =
             static_cast<unsigned char*>(real(place, size, rights, flags, file, 0));
}
