#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "opengl/fence.hpp"
#include "opengl/kernels.hpp"
#include "support/glsl.hpp"
#include "support/picture.hpp"

namespace sandreel {

#include "shaders/rules/dispatch.glsl"

/// The value of a uniform, by its name.
struct Setting {
  using Value = std::variant<float, glm::vec2, glm::vec3, glm::vec4, int, glm::ivec2, glm::ivec3, glm::ivec4,
                             unsigned, glm::uvec2, bool>;

  std::string_view name;
  Value value;
};
using Settings = std::initializer_list<Setting>;

inline glm::ivec2 to_vector(Size size) { return {size.width, size.height}; }
inline int cells_of(Size size) { return size.width * size.height; }

/// What has been asked of a GPU.
struct GpuUsage {
  struct KernelTime {
    std::int64_t runs = 0;
    double seconds = 0;
  };

  std::int64_t bytes = 0;  ///< In buffers, now and at most.
  std::int64_t most_bytes = 0;
  std::int64_t dispatches = 0;
  std::int64_t bytes_bound = 0;  ///< The sizes of each dispatch's buffers, summed.
  std::int64_t stalls = 0;       ///< Reads that waited for the work before them.

  bool timing = false;  ///< Each dispatch is waited for, and its wall time is noted.
  std::map<std::string, KernelTime, std::less<>> times;

  void note_resize(std::size_t from, std::size_t to) {
    bytes += static_cast<std::int64_t>(to - from);
    most_bytes = std::max(most_bytes, bytes);
  }
};

/// Gives a buffer this many bytes, of no known value. Throws GpuError if they would not fit.
void allocate_buffer(GLuint buffer, std::size_t bytes, GLenum usage = GL_DYNAMIC_COPY);

/// Throws GpuError if no buffer can be so large. The free memory that drivers report is no guide: a GPU that
/// shares the host's reports only the little that is set aside for it.
void require_buffer_size(std::size_t bytes);

/// Runs kernels on buffers, in the current context. A kernel gets the buffers and the settings that have its
/// names. Every write goes through here, so this alone places the memory barriers.
class Compute {
 public:
  Compute(Kernels& kernels, GpuUsage& usage) : kernels_(kernels), usage_(usage) {}
  Compute(const Compute&) = delete;
  Compute& operator=(const Compute&) = delete;
  ~Compute();

  /// They hold until they are set again.
  void set(Settings settings);

  /// Likewise, for a UNIFORM_STRUCT that kernels declare as GIVEN.
  template <typename Struct>
  void give(std::string_view name, const Struct& value) {
    upload(name, std::as_bytes(std::span(&value, 1)));
  }

  /// With an invocation for each item, whose number is the setting `items`.
  void run(std::string_view kernel, int items, Settings settings = {});

  /// With the arguments that a kernel left at the start of a buffer. There are at most `most` items.
  void run_counted(std::string_view kernel, std::string_view arguments, int most, Settings settings = {});

  /// Makes a buffer at least so large. If it has to grow, its contents are lost; or kept, and followed by
  /// zeros.
  void reserve(std::string_view name, std::size_t bytes);
  void extend(std::string_view name, std::size_t bytes);

  /// The same, and all zeros.
  void clear(std::string_view name, std::size_t bytes);
  void discard(std::string_view name);
  void exchange(std::string_view one, std::string_view other);

  /// Lets kernels use a buffer that is owned elsewhere, until the next call for that name.
  void borrow(std::string_view name, GLuint buffer);

  /// Replaces a buffer, without waiting for what still reads the old one.
  void upload(std::string_view name, std::span<const std::byte> bytes);

  /// Overwrites the start of one.
  void write(std::string_view name, std::span<const std::byte> bytes);
  void copy(std::string_view from, std::string_view to, std::size_t bytes);

  /// The start of a buffer. This stalls.
  void read(std::string_view name, std::span<std::byte> bytes);

  template <typename Item>
  std::vector<Item> read_array(std::string_view name, std::size_t count) {
    std::vector<Item> items(count);
    read(name, std::as_writable_bytes(std::span(items)));
    return items;
  }

  /// For uses other than by kernels, which `barriers` name as glMemoryBarrier does.
  GLuint ready_for(std::string_view name, GLbitfield barriers);

 private:
  struct Buffer {
    GLuint name = 0;
    std::size_t bytes = 0;
    bool borrowed = false;
  };

  /// A kernel, with its buffers and settings looked up.
  struct Bound {
    const Kernel* kernel;
    std::vector<const Buffer*> buffers;
    std::vector<const Buffer*> blocks;
    std::vector<const std::optional<Setting::Value>*> values;
  };

  Buffer& buffer(std::string_view name);
  void resize(Buffer& buffer, std::size_t bytes);
  void wait_for_writes(GLbitfield barriers);
  void bind(std::string_view kernel);
  void dispatched(std::string_view kernel, int items, double began);

  Kernels& kernels_;
  GpuUsage& usage_;
  std::map<std::string, Buffer, std::less<>> buffers_;
  std::map<std::string, std::optional<Setting::Value>, std::less<>> values_;
  std::map<std::string, Bound, std::less<>> bound_;
  GLbitfield unseen_ = 0;  ///< The uses that have had no barrier since a kernel last wrote.
  std::int64_t queued_items_ = 0;
  Fence queued_before_;
};

template <typename Item>
std::span<const std::byte> bytes_of(const Item& item) {
  return std::as_bytes(std::span(&item, 1));
}

}  // namespace sandreel
