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

/// To a thousandth, so that it reads well in a file or on a command line.
glm::vec2 tidy_pan(glm::vec2 pan) {
  constexpr float kFurthestPan = 8;
  return glm::clamp(glm::round(pan * 1000.F) / 1000.F + 0.F, -kFurthestPan, kFurthestPan);
}

/// From the middle of what is seen to a point of the window, in heights.
glm::vec2 offset_of(glm::vec2 point, const Layout& layout) {
  return layout.framing.to_box(layout.locate(point), layout.aspect) - glm::vec2(layout.aspect, 1) / 2.F -
         pan_of(layout.framing, layout.aspect);
}

}  // namespace

void Pointer::handle(const SDL_Event& event, const Layout& layout, const Document& document,
                     std::vector<Command>& commands) {
  std::optional<Tool> tool;
  switch (event.type) {
    case SDL_MOUSEMOTION: {
      const glm::vec2 point(event.motion.x, event.motion.y);
      if (panning_) {
        pan_ -= offset_of(point, layout) - offset_of(point_, layout);
        commands.push_back({move_camera(document.at_playhead().zoom, tidy_pan(pan_))});
      }
      point_ = point;
      if (held_ != Tool::kNone) tool = held_;
      break;
    }
    case SDL_MOUSEBUTTONDOWN:
      pan_ = pan_of(layout.framing, layout.aspect);
      tool = press(event.button, commands);
      break;
    case SDL_MOUSEBUTTONUP:
      if (std::exchange(held_, Tool::kNone) != Tool::kNone) tool = Tool::kNone;
      panning_ = false;
      break;
    case SDL_MOUSEWHEEL:
      commands.push_back({zoom(event.wheel.preciseY, layout, document.at_playhead().zoom)});
      break;
    default: break;
  }
  if (!tool) return;
  const glm::vec2 position = layout.framing.to_box(layout.locate(point_), layout.aspect);
  commands.push_back({edit::UseTool{
      {*tool, glm::clamp(position, -kFurthestTool, kFurthestTool), 1 / std::sqrt(layout.zoom)}}});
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

/// What lies under the pointer stays there. The layout may be from before the last notch.
edit::Set Pointer::zoom(float notches, const Layout& layout, float from) const {
  const float to =
      std::round(std::clamp(from * std::pow(kZoomPerNotch, notches), 1.F, kMaxZoom) * 1000) / 1000;
  if (to < 1.01F && !layout.shape.fill) return whole_picture();
  return move_camera(to, tidy_pan(pan_of(layout.framing, layout.aspect) +
                                  offset_of(point_, layout) * (1 - layout.zoom / to)));
}

}  // namespace sandreel
