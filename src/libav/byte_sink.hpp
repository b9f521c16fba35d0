#pragma once

#include <exception>
#include <functional>
#include <string_view>

#include "libav/handles.hpp"

namespace sandreel {

/// Lets one of FFmpeg's muxers write through functions that may throw.
class ByteSink {
 public:
  using Write = std::function<void(std::string_view)>;
  using Seek = std::function<std::int64_t(std::int64_t offset, int whence)>;

  /// Without `seek`, it is a stream.
  explicit ByteSink(Write write, Seek seek = {});
  ByteSink(const ByteSink&) = delete;
  ByteSink& operator=(const ByteSink&) = delete;
  ~ByteSink() = default;

  [[nodiscard]] AVIOContext* io() const { return io_.get(); }

  /// For the result of a call that may have written: rethrows what `write` threw, or else is av_check.
  void check(int result, std::string_view what) const;

 private:
  Write write_;
  Seek seek_;
  std::exception_ptr failure_;
  AvIo io_;
};

}  // namespace sandreel
