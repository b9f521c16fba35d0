#include "ui/layer_cache.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <span>

#include "ui/backends.hpp"

namespace sandreel {
namespace {

/// The pixels that a window covers. Its first four vertices are its background.
Region region_of(const ImDrawList& window, const ImDrawData& frame) {
  const glm::vec2 scale(frame.FramebufferScale.x, frame.FramebufferScale.y);
  const glm::vec2 display(frame.DisplaySize.x, frame.DisplaySize.y);
  const auto in_pixels = [&](ImVec2 point) {
    return glm::ivec2(
        glm::round(glm::clamp(glm::vec2(point.x, display.y - point.y), glm::vec2(0), display) * scale));
  };
  const glm::ivec2 upper_left = in_pixels(window.VtxBuffer[0].pos);
  const glm::ivec2 lower_right = in_pixels(window.VtxBuffer[2].pos);
  return {{upper_left.x, lower_right.y}, {lower_right.x - upper_left.x, upper_left.y - lower_right.y}};
}

bool opaque(const ImDrawList& window) {
  const ImU32 colour = window.VtxBuffer[0].col;
  return colour == ImGui::GetColorU32(ImGuiCol_WindowBg) || colour == ImGui::GetColorU32(ImGuiCol_PopupBg);
}

}  // namespace

void render_alone(const ImDrawData& frame, int index) {
  ImDrawData alone = frame;
#if IMGUI_VERSION_NUM < 18973
  alone.CmdLists += index;
#else
  alone.CmdLists.resize(1);
  alone.CmdLists[0] = frame.CmdLists[index];
#endif
  alone.CmdListsCount = 1;
  ImGui_ImplOpenGL3_RenderDrawData(&alone);
}

void LayerCache::render(const ImDrawData& frame, int index) {
  while (std::ssize(layers_) <= index) layers_.emplace_back();
  const ImDrawList& window = *frame.CmdLists[index];
  if (window.VtxBuffer.Size < 4) return;
  const Region region = region_of(window, frame);
  const std::span vertices(reinterpret_cast<const char*>(window.VtxBuffer.Data),
                           window.VtxBuffer.size_in_bytes());
  Layer& layer = layers_[index];
  if (region == layer.region && std::ranges::equal(vertices, layer.vertices))
    return layer.pixels.show(region);
  render_alone(frame, index);
  if (!opaque(window) || region.size.width <= 0 || region.size.height <= 0) return;
  layer.pixels.copy_from_window(region);
  layer.region = region;
  layer.vertices.assign(vertices.begin(), vertices.end());
}

}  // namespace sandreel
