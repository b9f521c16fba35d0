#pragma once

#include <glad/gl.h>

#include <memory>
#include <type_traits>

#include "opengl/objects.hpp"

namespace sandreel {

constexpr const char* kLostGpu = "the GPU has stopped answering";

/// A point in a context's work, which any context that shares with it can wait for. By default it has passed.
class Fence {
 public:
  /// After all that the current context has been asked. Throws GpuError if that is lost.
  static Fence here();

  /// Throws GpuError if the context is lost, or the GPU hangs.
  void wait() const;
  [[nodiscard]] bool passed() const;

  /// Holds back the current context's later work, and not the thread.
  void hold_back_gpu() const;

 private:
  struct Deleter {
    void operator()(GLsync sync) const { glDeleteSync(sync); }
  };

  std::unique_ptr<std::remove_pointer_t<GLsync>, Deleter> sync_;
};

struct GpuUsage;

/// A buffer that one context writes and another draws from.
class SharedBuffer {
 public:
  explicit SharedBuffer(GpuUsage& usage) : usage_(usage) {}
  SharedBuffer(const SharedBuffer&) = delete;
  SharedBuffer& operator=(const SharedBuffer&) = delete;
  ~SharedBuffer();

  /// For the writer, while no reader holds it. It gets at least so many bytes.
  void begin_writing(std::size_t bytes);
  void end_writing() { written_ = Fence::here(); }
  [[nodiscard]] bool written() const { return written_.passed(); }

  void begin_reading() const { written_.hold_back_gpu(); }
  void end_reading() { read_ = Fence::here(); }

  [[nodiscard]] GLuint name() const { return buffer_.name(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  GpuUsage& usage_;
  GlBuffer buffer_;
  std::size_t bytes_ = 0;
  Fence written_;
  Fence read_;
};

}  // namespace sandreel
