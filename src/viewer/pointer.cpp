#include "viewer/pointer.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr float kZoomPerNotch = 1.25F;
constexpr float kMaxZoom = 64;

glm::vec2 seen(const Layout& layout) { return {layout.framing.size.width, layout.framing.size.height}; }

/// The framing shows no more than the box, so the camera's centre is clamped to match.
glm::vec2 within_box(glm::vec2 centre, glm::vec2 seen, glm::vec2 extent) {
  const glm::vec2 half = glm::min(seen / extent, 1.F) / 2.F;
  return glm::clamp(centre, half, 1.F - half);
}

}  // namespace

std::optional<ToolEvent> Pointer::handle(const SDL_Event& event, const Layout& layout,
                                         std::vector<Command>& commands) {
  std::optional<Tool> tool;
  switch (event.type) {
    case SDL_MOUSEMOTION: {
      const glm::vec2 point(event.motion.x, event.motion.y);
      if (panning_) {
        const glm::vec2 moved = (point - point_) * layout.density / layout.view.extent;
        camera_.centre = within_box(camera_.centre - moved, seen(layout), layout.view.extent);
      }
      point_ = point;
      if (held_ != Tool::kNone) tool = held_;
      break;
    }
    case SDL_MOUSEBUTTONDOWN: tool = press(event.button, commands); break;
    case SDL_MOUSEBUTTONUP:
      if (std::exchange(held_, Tool::kNone) != Tool::kNone) tool = Tool::kNone;
      panning_ = false;
      break;
    case SDL_MOUSEWHEEL: zoom(event.wheel.preciseY, layout); break;
    default: break;
  }
  if (!tool) return std::nullopt;
  return ToolEvent{*tool, layout.framing.to_box(layout.locate(point_), layout.aspect),
                   1 / std::sqrt(camera_.zoom)};
}

std::optional<Tool> Pointer::press(const SDL_MouseButtonEvent& button, std::vector<Command>& commands) {
  point_ = {button.x, button.y};
  const bool left = button.button == SDL_BUTTON_LEFT;
  if (button.button == SDL_BUTTON_RIGHT) return held_ = Tool::kAttract;
  if (button.button == SDL_BUTTON_MIDDLE || (left && (modifiers_ & KMOD_SHIFT) != 0)) return Tool::kBlast;
  if (left && (modifiers_ & KMOD_CTRL) != 0) {
    panning_ = true;
  } else if (left && button.clicks == 2) {
    commands.push_back({ViewerAction::kToggleFullscreen});
  } else if (left) {
    return held_ = Tool::kPlough;
  }
  return std::nullopt;
}

/// What lies under the pointer stays there.
void Pointer::zoom(float notches, const Layout& layout) {
  const glm::vec2 fitted = layout.view.extent / layout.camera.zoom;
  const glm::vec2 offset = layout.locate(point_) - seen(layout) / 2.F;
  const glm::vec2 pointed =
      within_box(camera_.centre, seen(layout), fitted * camera_.zoom) + offset / (fitted * camera_.zoom);
  camera_.zoom = std::clamp(camera_.zoom * std::pow(kZoomPerNotch, notches), 1.F, kMaxZoom);
  camera_.centre = pointed - offset / (fitted * camera_.zoom);
  if (camera_.zoom < 1.01F) reset_camera();
}

}  // namespace sandreel
