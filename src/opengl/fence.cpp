#include "opengl/fence.hpp"

#include <utility>

#include "opengl/compute.hpp"
#include "opengl/context.hpp"

namespace sandreel {

Fence Fence::here() {
  Fence fence;
  fence.sync_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
  if (!fence.sync_) throw GpuError(kLostGpu);
  glFlush();  // or another context could wait for ever
  return fence;
}

void Fence::wait() const {
  constexpr GLuint64 kHungNanoseconds = 20'000'000'000;
  if (!sync_) return;
  const GLenum result = glClientWaitSync(sync_.get(), 0, kHungNanoseconds);
  if (result != GL_ALREADY_SIGNALED && result != GL_CONDITION_SATISFIED) throw GpuError(kLostGpu);
}

bool Fence::passed() const { return !sync_ || glClientWaitSync(sync_.get(), 0, 0) != GL_TIMEOUT_EXPIRED; }

void Fence::hold_back_gpu() const {
  if (sync_) glWaitSync(sync_.get(), 0, GL_TIMEOUT_IGNORED);
}

SharedBuffer::~SharedBuffer() { usage_.note_resize(bytes_, 0); }

void SharedBuffer::begin_writing(std::size_t bytes) {
  read_.hold_back_gpu();
  if (bytes <= bytes_) return;
  usage_.note_resize(std::exchange(bytes_, 0), 0);  // as it is left if memory is short
  allocate_buffer(name(), bytes);
  usage_.note_resize(std::exchange(bytes_, bytes), bytes);
}

}  // namespace sandreel
