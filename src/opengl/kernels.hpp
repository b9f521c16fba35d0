#pragma once

#include <glad/gl.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace sandreel {

/// The kernel "FILE/NAME" is the embedded shaders/compute/FILE.comp, after prelude.glsl, with KERNEL_NAME
/// defined and with its `#include` lines read from shaders/.
std::string kernel_source(std::string_view name);

/// Of all kernels.
std::vector<std::string> kernel_names();

struct Kernel {
  struct Uniform {
    std::string name;
    GLint location;
    GLint type;
  };

  /// A uniform block.
  struct Block {
    std::string name;
    GLint bytes;
  };

  GLuint program = 0;
  std::vector<std::string> buffers;  ///< By binding.
  std::vector<Block> blocks;         ///< Likewise.
  std::vector<Uniform> uniforms;
};

/// The compiled kernels of the current context.
class Kernels {
 public:
  Kernels() = default;
  Kernels(const Kernels&) = delete;
  Kernels& operator=(const Kernels&) = delete;
  ~Kernels();

  /// It is compiled when it is first asked for. Throws GpuError.
  const Kernel& get(std::string_view name);

 private:
  std::map<std::string, Kernel, std::less<>> compiled_;
};

}  // namespace sandreel
