#pragma once

#include <memory>
#include <optional>

namespace sandreel {

// A build with assertions also stops at any OpenGL error.
#ifdef NDEBUG
constexpr bool kDebugGl = false;
#else
constexpr bool kDebugGl = true;
#endif

enum class GlKind { kHardware, kSoftware };

/// Loads the functions of the current context. Returns nothing if it is older than OpenGL 3.3.
std::optional<GlKind> load_opengl(void* (*find)(const char*));

/// A current OpenGL 3.3 core context that needs no display, through EGL. Its thread must have no other.
class HeadlessGl {
 public:
  /// On a GPU, or else in software if that will do. Null if there is none.
  static std::unique_ptr<HeadlessGl> open(GlKind least);

  HeadlessGl(const HeadlessGl&) = delete;
  HeadlessGl& operator=(const HeadlessGl&) = delete;
  explicit HeadlessGl(void* device);
  ~HeadlessGl();

 private:
  void* display_ = nullptr;
  std::optional<GlKind> kind_;  ///< Nothing if the device gave no context.
};

}  // namespace sandreel
