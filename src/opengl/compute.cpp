#include "opengl/compute.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <utility>

#include "opengl/context.hpp"
#include "opengl/host_copy.hpp"
#include "support/text.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

// No more than twice so many invocations wait for the GPU, so that the desktop gets its turn, and a step can
// be interrupted.
constexpr std::int64_t kMostQueuedItems = 400'000'000;

constexpr std::size_t kLeastBytes = 64;  // a buffer that a kernel names must exist, even if it is not used

void store(GLuint buffer, std::size_t bytes, const void* contents, GLenum usage) {
  require_buffer_size(bytes);
  glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
  glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), contents, usage);
  if (glGetError() == GL_OUT_OF_MEMORY) throw GpuError("the GPU has run out of memory");
}

/// A uniform that has no setting is one that the kernel does not use this time.
void set_uniform(const Kernel::Uniform& uniform, const Setting::Value& value) {
  const GLint at = uniform.location;
  switch (uniform.type) {
    case GL_FLOAT: return glUniform1f(at, std::get<float>(value));
    case GL_FLOAT_VEC2: return glUniform2fv(at, 1, &std::get<glm::vec2>(value).x);
    case GL_FLOAT_VEC3: return glUniform3fv(at, 1, &std::get<glm::vec3>(value).x);
    case GL_FLOAT_VEC4: return glUniform4fv(at, 1, &std::get<glm::vec4>(value).x);
    case GL_INT: return glUniform1i(at, std::get<int>(value));
    case GL_INT_VEC2: return glUniform2iv(at, 1, &std::get<glm::ivec2>(value).x);
    case GL_INT_VEC3: return glUniform3iv(at, 1, &std::get<glm::ivec3>(value).x);
    case GL_INT_VEC4: return glUniform4iv(at, 1, &std::get<glm::ivec4>(value).x);
    case GL_UNSIGNED_INT: return glUniform1ui(at, std::get<unsigned>(value));
    case GL_UNSIGNED_INT_VEC2: return glUniform2uiv(at, 1, &std::get<glm::uvec2>(value).x);
    default: assert(uniform.type == GL_BOOL); return glUniform1i(at, std::get<bool>(value) ? 1 : 0);
  }
}

template <typename Map>
auto& entry(Map& map, std::string_view name) {
  const auto found = map.find(name);
  return found != map.end() ? found->second : map[std::string(name)];
}

}  // namespace

void require_buffer_size(std::size_t bytes) {
  GLint64 largest = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &largest);
  if (largest == 0) throw GpuError(kLostGpu);
  if (std::cmp_greater(bytes, largest))
    throw GpuError(fmt::format("the GPU would need a buffer of {}, and its largest is {}",
                               format_bytes(static_cast<double>(bytes)),
                               format_bytes(static_cast<double>(largest))));
}

void allocate_buffer(GLuint buffer, std::size_t bytes, GLenum usage) {
  constexpr std::uint32_t kRubbish = 0x7FC0DEADU;  // not a number, and far too large an index
  store(buffer, bytes, nullptr, usage);
  if (kDebugGl) glClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, &kRubbish);
}

Compute::~Compute() {
  while (!buffers_.empty()) {
    discard(buffers_.begin()->first);
    buffers_.erase(buffers_.begin());
  }
}

Compute::Buffer& Compute::buffer(std::string_view name) {
  Buffer& found = entry(buffers_, name);
  if (found.name == 0) resize(found, kLeastBytes);
  return found;
}

void Compute::resize(Buffer& buffer, std::size_t bytes) {
  assert(!buffer.borrowed);
  bytes = (bytes + 15) / 16 * 16;
  GLuint larger = 0;
  glGenBuffers(1, &larger);
  try {
    allocate_buffer(larger, bytes);
  } catch (const GpuError&) {
    glDeleteBuffers(1, &larger);  // the old one stays, so that the particles can still be read
    throw;
  }
  glDeleteBuffers(1, &buffer.name);
  buffer.name = larger;
  usage_.note_resize(std::exchange(buffer.bytes, bytes), bytes);
}

void Compute::wait_for_writes(GLbitfield barriers) {
  if ((unseen_ & barriers) != 0) glMemoryBarrier(unseen_ & barriers);
  unseen_ &= ~barriers;
}

GLuint Compute::ready_for(std::string_view name, GLbitfield barriers) {
  wait_for_writes(barriers);
  return buffer(name).name;
}

void Compute::reserve(std::string_view name, std::size_t bytes) {
  if (Buffer& found = buffer(name); found.bytes < bytes) resize(found, bytes);
}

void Compute::extend(std::string_view name, std::size_t bytes) {
  if (!buffers_.contains(name) || entry(buffers_, name).name == 0) return clear(name, bytes);
  const std::size_t kept = buffer(name).bytes;
  if (kept >= bytes) return;
  clear("extended", bytes);
  copy(name, "extended", kept);
  exchange(name, "extended");
  discard("extended");
}

void Compute::clear(std::string_view name, std::size_t bytes) {
  reserve(name, bytes);
  const Buffer& found = buffer(name);
  borrow("cleared", found.name);
  run("buffer/clear", static_cast<int>(found.bytes / sizeof(std::uint32_t)));
}

void Compute::discard(std::string_view name) {
  const Buffer old = std::exchange(entry(buffers_, name), {});
  if (!old.borrowed) glDeleteBuffers(1, &old.name);
  usage_.note_resize(old.bytes, 0);
  bound_.clear();
}

void Compute::exchange(std::string_view one, std::string_view other) {
  std::swap(buffer(one), buffer(other));
}

void Compute::borrow(std::string_view name, GLuint buffer) {
  Buffer& found = entry(buffers_, name);
  assert(found.name == 0 || found.borrowed);
  found = {buffer, 0, true};
}

void Compute::upload(std::string_view name, std::span<const std::byte> bytes) {
  Buffer& found = buffer(name);
  store(found.name, bytes.size(), bytes.data(), GL_STREAM_DRAW);
  usage_.note_resize(std::exchange(found.bytes, bytes.size()), bytes.size());
}

void Compute::write(std::string_view name, std::span<const std::byte> bytes) {
  assert(bytes.size() <= buffer(name).bytes);
  glBindBuffer(GL_COPY_WRITE_BUFFER, ready_for(name, GL_BUFFER_UPDATE_BARRIER_BIT));
  glBufferSubData(GL_COPY_WRITE_BUFFER, 0, std::ssize(bytes), bytes.data());
}

void Compute::copy(std::string_view from, std::string_view to, std::size_t bytes) {
  reserve(to, bytes);
  glBindBuffer(GL_COPY_READ_BUFFER, ready_for(from, GL_BUFFER_UPDATE_BARRIER_BIT));
  glBindBuffer(GL_COPY_WRITE_BUFFER, buffer(to).name);
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, static_cast<GLsizeiptr>(bytes));
}

void Compute::read(std::string_view name, std::span<std::byte> bytes) {
  ++usage_.stalls;
  HostCopy copy;
  copy.request(ready_for(name, GL_BUFFER_UPDATE_BARRIER_BIT), 0, bytes.size());
  copy.read(bytes);
}

void Compute::set(Settings settings) {
  for (const Setting& setting : settings) entry(values_, setting.name) = setting.value;
}

void Compute::bind(std::string_view kernel) {
  Bound& bound = entry(bound_, kernel);
  if (bound.kernel == nullptr) {
    Bound found{&kernels_.get(kernel), {}, {}, {}};
    for (const std::string& name : found.kernel->buffers) found.buffers.push_back(&buffer(name));
    for (const Kernel::Block& block : found.kernel->blocks) found.blocks.push_back(&buffer(block.name));
    for (const Kernel::Uniform& uniform : found.kernel->uniforms)
      found.values.push_back(&entry(values_, uniform.name));
    bound = std::move(found);
  }
  glUseProgram(bound.kernel->program);
  for (int k = 0; k < count_of(bound.buffers); ++k) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, k, bound.buffers[k]->name);
    usage_.bytes_bound += static_cast<std::int64_t>(bound.buffers[k]->bytes);
  }
  for (int k = 0; k < count_of(bound.blocks); ++k) {
    assert(std::cmp_equal(bound.blocks[k]->bytes, bound.kernel->blocks[k].bytes));
    glBindBufferBase(GL_UNIFORM_BUFFER, k, bound.blocks[k]->name);
  }
  for (int k = 0; k < count_of(bound.values); ++k) {
    if (const std::optional<Setting::Value>& value = *bound.values[k])
      set_uniform(bound.kernel->uniforms[k], *value);
  }
  wait_for_writes(GL_SHADER_STORAGE_BARRIER_BIT);
  if (usage_.timing) glFinish();
}

void Compute::dispatched(std::string_view kernel, int items, double began) {
  unseen_ = GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT |
            GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_PIXEL_BUFFER_BARRIER_BIT;
  ++usage_.dispatches;
  if (usage_.timing) {
    glFinish();
    GpuUsage::KernelTime& time = entry(usage_.times, kernel);
    time = {time.runs + 1, time.seconds + wall_time() - began};
  }
  queued_items_ += items;
  if (queued_items_ < kMostQueuedItems) return;
  queued_items_ = 0;
  std::exchange(queued_before_, Fence::here()).wait();
}

void Compute::run(std::string_view kernel, int items, Settings settings) {
  if (items == 0) return;
  set(settings);
  set({{"items", items}});
  bind(kernel);
  const double began = wall_time();
  const int groups = (items + kGroupSize - 1) / kGroupSize;
  glDispatchCompute(std::min(groups, kGroupsInRow), (groups + kGroupsInRow - 1) / kGroupsInRow, 1);
  dispatched(kernel, items, began);
}

void Compute::run_counted(std::string_view kernel, std::string_view arguments, int most, Settings settings) {
  set(settings);
  bind(kernel);
  const double began = wall_time();
  glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, ready_for(arguments, GL_COMMAND_BARRIER_BIT));
  glDispatchComputeIndirect(0);
  dispatched(kernel, most, began);
}

}  // namespace sandreel
