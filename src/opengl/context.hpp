#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "support/error.hpp"

namespace sandreel {

// A build with assertions also stops at any OpenGL error.
#ifdef NDEBUG
constexpr bool kDebugGl = false;
#else
constexpr bool kDebugGl = true;
#endif

enum class GlKind { kHardware, kSoftware };

/// Of OpenGL `major`.3.
struct ContextKind {
  int major;
  bool tells_of_loss;  ///< If not, a driver may end the program when the GPU is reset.
};

/// The best first. Some drivers give no more than is asked for, and only the GPU solver needs 4.3.
constexpr std::array<ContextKind, 3> kWantedContexts{{{4, true}, {4, false}, {3, false}}};

/// A kernel did not compile, memory ran out, or the context was lost.
struct GpuError : Error {
  using Error::Error;
};

/// Loads the functions of the current context. Returns nothing if it is older than OpenGL 3.3.
std::optional<GlKind> load_opengl(void* (*find)(const char*));

// Of the current context.
void stop_at_gl_errors();
bool has_compute_shaders();
bool gpu_was_reset();  ///< Some drivers say so only once.
std::string gl_renderer_name();

/// A context that shares its objects with another, and that one thread at a time can use.
class SharedContext {
 public:
  virtual ~SharedContext() = default;
  virtual bool make_current() = 0;
  virtual void release() = 0;
};

/// A current OpenGL core context with nothing on the screen: 4.3, or else 3.3. Its thread must have no other.
class HeadlessGl {
 public:
  virtual ~HeadlessGl() = default;
  [[nodiscard]] virtual GlKind kind() const = 0;

  /// It must not outlive this. Null if there is no OpenGL 4.3.
  [[nodiscard]] virtual std::unique_ptr<SharedContext> share() const = 0;
};

}  // namespace sandreel
