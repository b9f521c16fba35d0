#include "platform/headless_gl.hpp"

#include "platform/window.hpp"

namespace sandreel {
namespace {

/// Windows has no context without a window.
class HiddenWindowGl final : public HeadlessGl {
 public:
  [[nodiscard]] GlKind kind() const override {
    return window_.software_gl() ? GlKind::kSoftware : GlKind::kHardware;
  }
  [[nodiscard]] std::unique_ptr<SharedContext> share() const override { return window_.share_context(); }

 private:
  Display display_;
  Window window_{display_, "sandreel", {16, 16}, Window::Style::kHidden};
};

}  // namespace

std::unique_ptr<HeadlessGl> open_headless_gl(GlKind least) try {
  auto gl = std::make_unique<HiddenWindowGl>();
  return gl->kind() == GlKind::kHardware || gl->kind() == least ? std::move(gl) : nullptr;
} catch (const Error&) {
  return nullptr;
}

}  // namespace sandreel
