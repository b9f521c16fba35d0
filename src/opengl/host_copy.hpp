#pragma once

#include <glad/gl.h>

#include <cstddef>
#include <span>

#include "opengl/fence.hpp"
#include "opengl/objects.hpp"

namespace sandreel {

/// The way that data comes back from a GPU. To read a buffer that kernels use would make a driver wait for
/// all of them, or move the buffer into the host's memory.
class HostCopy {
 public:
  /// Asks for a copy of part of a buffer, and does not wait. Earlier writes must have had their barrier.
  void request(GLuint source, std::size_t offset, std::size_t bytes);

  /// Waits only for the work that came before the request.
  void read(std::span<std::byte> bytes) const;

 private:
  GlBuffer buffer_;
  std::size_t bytes_ = 0;
  Fence done_;
};

}  // namespace sandreel
