#include "libav/byte_sink.hpp"

#include <utility>

namespace sandreel {

ByteSink::ByteSink(Write write, Seek seek)
    : write_(std::move(write)), seek_(std::move(seek)), io_(new_io(this)) {
  // The bytes are const in some versions of FFmpeg.
  io_->write_packet = [](void* opaque, auto* bytes, int size) {
    ByteSink& sink = *static_cast<ByteSink*>(opaque);
    try {
      sink.write_({reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)});
      return size;
    } catch (const std::exception&) {
      sink.failure_ = std::current_exception();
      return AVERROR(EIO);
    }
  };
  if (!seek_) return;
  io_->seekable = AVIO_SEEKABLE_NORMAL;
  io_->seek = [](void* opaque, std::int64_t offset, int whence) -> std::int64_t {
    if ((whence & AVSEEK_SIZE) != 0) return AVERROR(ENOSYS);  // FFmpeg then seeks to the end
    return static_cast<ByteSink*>(opaque)->seek_(offset, whence & ~AVSEEK_FORCE);
  };
}

void ByteSink::check(int result, std::string_view what) const {
  if (failure_) std::rethrow_exception(failure_);
  av_check(result, what);
}

}  // namespace sandreel
