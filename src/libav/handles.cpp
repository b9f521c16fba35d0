#include "libav/handles.hpp"

#include <fmt/core.h>

#include <array>
#include <new>

#include "support/error.hpp"

namespace sandreel {
namespace {

template <typename Handle>
Handle* allocated(Handle* handle) {
  if (handle == nullptr) throw std::bad_alloc();
  return handle;
}

}  // namespace

AvFrame new_frame() { return AvFrame(allocated(av_frame_alloc())); }
AvPacket new_packet() { return AvPacket(allocated(av_packet_alloc())); }

std::string av_error_text(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(code, text.data(), text.size());
  return text.data();
}

int av_check(int result, std::string_view what) {
  if (result < 0) throw Error(fmt::format("{}: {}", what, av_error_text(result)));
  return result;
}

void silence_libav() { av_log_set_level(AV_LOG_QUIET); }

}  // namespace sandreel
