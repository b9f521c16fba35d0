#include "opengl/kernels.hpp"

#include <fmt/format.h>

#include <array>
#include <cassert>
#include <set>

#include "opengl/context.hpp"
#include "support/embedded.hpp"

namespace sandreel {
namespace {

constexpr std::string_view kKernelFolder = "shaders/compute/";
constexpr std::string_view kKernelExtension = ".comp";
constexpr std::string_view kKernelPrefix = "KERNEL_";
constexpr std::string_view kBlockEnding = "_block";
constexpr GLint kPromisedBuffers = 8;

std::string with_includes(std::string text) {
  constexpr std::string_view kInclude = "#include \"";
  for (std::size_t at = text.find(kInclude); at != std::string::npos; at = text.find(kInclude, at)) {
    const std::size_t start = at + kInclude.size();
    const std::size_t end = text.find('"', start);
    text.replace(at, end + 1 - at, embedded("shaders/" + text.substr(start, end - start)));
  }
  return text;
}

GLint resource_count(GLuint program, GLenum interface) {
  GLint count = 0;
  glGetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
  return count;
}

std::string resource_name(GLuint program, GLenum interface, GLint index) {
  std::array<char, 128> name{};
  glGetProgramResourceName(program, interface, index, name.size(), nullptr, name.data());
  return name.data();
}

std::string block_name(GLuint program, GLenum interface, GLint index) {
  const std::string name = resource_name(program, interface, index);
  assert(name.ends_with(kBlockEnding));
  return name.substr(0, name.size() - kBlockEnding.size());
}

Kernel compile(std::string_view name) {
  const std::string source = kernel_source(name);
  const char* characters = source.c_str();
  Kernel kernel;
  const GLuint program = kernel.program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &characters);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    std::array<char, 256> log{};
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    glDeleteProgram(program);
    const std::string_view text = log.data();
    throw GpuError(
        fmt::format("the graphics driver refused the shader {} ({})", name, text.substr(0, text.find('\n'))));
  }
  for (GLint block = 0; block < resource_count(program, GL_SHADER_STORAGE_BLOCK); ++block) {
    assert(block < kPromisedBuffers);
    glShaderStorageBlockBinding(program, block, block);
    kernel.buffers.push_back(block_name(program, GL_SHADER_STORAGE_BLOCK, block));
  }
  for (GLint block = 0; block < resource_count(program, GL_UNIFORM_BLOCK); ++block) {
    glUniformBlockBinding(program, block, block);
    kernel.blocks.push_back({block_name(program, GL_UNIFORM_BLOCK, block), 0});
    glGetActiveUniformBlockiv(program, block, GL_UNIFORM_BLOCK_DATA_SIZE, &kernel.blocks.back().bytes);
  }
  for (GLint uniform = 0; uniform < resource_count(program, GL_UNIFORM); ++uniform) {
    constexpr std::array<GLenum, 2> kAsked{GL_LOCATION, GL_TYPE};
    std::array<GLint, 2> found{};
    glGetProgramResourceiv(program, GL_UNIFORM, uniform, 2, kAsked.data(), 2, nullptr, found.data());
    if (found[0] >= 0)
      kernel.uniforms.push_back({resource_name(program, GL_UNIFORM, uniform), found[0], found[1]});
  }
  return kernel;
}

}  // namespace

std::string kernel_source(std::string_view name) {
  const std::size_t slash = name.find('/');
  assert(slash != std::string_view::npos);
  return with_includes(fmt::format(
      "{}#define {}{}\n{}", embedded("shaders/compute/prelude.glsl"), kKernelPrefix, name.substr(slash + 1),
      embedded(fmt::format("{}{}{}", kKernelFolder, name.substr(0, slash), kKernelExtension))));
}

std::vector<std::string> kernel_names() {
  std::set<std::string> names;
  for (const auto& [path, text] : embedded_files()) {
    if (!path.ends_with(kKernelExtension)) continue;
    const std::string_view file =
        path.substr(kKernelFolder.size(), path.size() - kKernelFolder.size() - kKernelExtension.size());
    for (std::size_t at = text.find(kKernelPrefix); at != std::string_view::npos;
         at = text.find(kKernelPrefix, at)) {
      at += kKernelPrefix.size();
      names.insert(fmt::format("{}/{}", file, text.substr(at, text.find_first_of(") \n", at) - at)));
    }
  }
  return {names.begin(), names.end()};
}

Kernels::~Kernels() {
  for (const auto& [name, kernel] : compiled_) glDeleteProgram(kernel.program);
}

const Kernel& Kernels::get(std::string_view name) {
  const auto found = compiled_.find(name);
  return found != compiled_.end() ? found->second : compiled_.emplace(name, compile(name)).first->second;
}

}  // namespace sandreel
