#include "ui/timeline.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "support/numeric.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr float kSpeedWidth = 84;
constexpr float kRightHandWidth = 236;  // speed, loop and mute

bool play_button(bool paused) {
  const float side = ImGui::GetFrameHeight();
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const bool pressed = ImGui::Button("##play", {1.5F * side, side});
  const auto point = [&](float x, float y) { return ImVec2(at.x + x * side, at.y + y * side); };
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const ImU32 ink = ImGui::GetColorU32(ImGuiCol_Text);
  if (paused) {
    canvas.AddTriangleFilled(point(0.55F, 0.22F), point(1.03F, 0.5F), point(0.55F, 0.78F), ink);
  } else {
    canvas.AddRectFilled(point(0.52F, 0.25F), point(0.68F, 0.75F), ink);
    canvas.AddRectFilled(point(0.82F, 0.25F), point(0.98F, 0.75F), ink);
  }
  return pressed;
}

void draw_track(const Status& status, std::vector<Command>& commands) {
  const float width = std::max(ImGui::GetContentRegionAvail().x - kRightHandWidth, 40.F);
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::InvisibleButton("##track", {width, ImGui::GetFrameHeight()});
  if (!status.duration) return;
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    const double pointed = *status.duration * std::clamp((ImGui::GetMousePos().x - at.x) / width, 0.F, 1.F);
    ImGui::SetTooltip("%s", format_time(pointed).c_str());
    if (ImGui::IsItemActivated() || (ImGui::IsItemActive() && ImGui::GetIO().MouseDelta.x != 0)) {
      commands.push_back({Action::kSeekTo, pointed});
    }
  }
  const float middle = at.y + ImGui::GetFrameHeight() / 2;
  const float played =
      at.x + std::round(width * std::clamp(to_float(status.time / *status.duration), 0.F, 1.F));
  const ImU32 accent = ImGui::GetColorU32(ImGuiCol_CheckMark);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled({played, middle - 2}, {at.x + width, middle + 2},
                       ImGui::GetColorU32(ImGuiCol_FrameBgActive));
  canvas.AddRectFilled({at.x, middle - 2}, {played, middle + 2}, accent);
  canvas.AddCircleFilled({played, middle}, 6, accent);
}

void draw_switch(const char* name, bool on, Action toggle, std::vector<Command>& commands) {
  ImGui::SameLine();
  if (ImGui::Checkbox(name, &on)) commands.push_back({toggle});
}

}  // namespace

void draw_timeline(const Status& status, std::vector<Command>& commands) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({0, window.y}, ImGuiCond_Always, {0, 1});
  ImGui::SetNextWindowSize({window.x, ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y});
  if (ImGui::Begin("timeline", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) {
    if (play_button(status.paused)) commands.push_back({Action::kTogglePause});
    ImGui::SameLine();
    const std::string total = status.duration ? " / " + format_time(*status.duration) : "";
    ImGui::TextUnformatted((format_time(status.time) + total).c_str());
    ImGui::SameLine(0, 14);
    draw_track(status, commands);

    ImGui::SameLine(0, 14);
    ImGui::SetNextItemWidth(kSpeedWidth);
    if (ImGui::BeginCombo("##speed", fmt::format("{:.3g}×", status.speed).c_str())) {
      for (const double speed : {kSlowestSpeed, 0.5, 0.75, 1.0, 1.5, 2.0, kFastestSpeed}) {
        if (ImGui::Selectable(fmt::format("{}×", speed).c_str(), speed == status.speed)) {
          commands.push_back({Action::kSetSpeed, speed});
        }
      }
      ImGui::EndCombo();
    }
    draw_switch("loop", status.loop, Action::kToggleLoop, commands);
    draw_switch("mute", status.muted, Action::kToggleMute, commands);
  }
  ImGui::End();
}

}  // namespace sandreel
