#include "opengl/host_copy.hpp"

#include <cassert>

#include "opengl/compute.hpp"

namespace sandreel {

void HostCopy::request(GLuint source, std::size_t offset, std::size_t bytes) {
  if (bytes > bytes_) {
    bytes_ = 0;
    allocate_buffer(buffer_.name(), bytes, GL_STREAM_READ);
    bytes_ = bytes;
  }
  glBindBuffer(GL_COPY_READ_BUFFER, source);
  glBindBuffer(GL_COPY_WRITE_BUFFER, buffer_.name());
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), 0,
                      static_cast<GLsizeiptr>(bytes));
  done_ = Fence::here();
}

void HostCopy::read(std::span<std::byte> bytes) const {
  assert(bytes.size() <= bytes_);
  done_.wait();
  glBindBuffer(GL_COPY_READ_BUFFER, buffer_.name());
  glGetBufferSubData(GL_COPY_READ_BUFFER, 0, std::ssize(bytes), bytes.data());
}

}  // namespace sandreel
