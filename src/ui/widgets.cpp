#include "ui/widgets.hpp"

#include <cfloat>
#include <cmath>

#include "ui/theme.hpp"

namespace sandreel {
namespace {

void draw_icon(Icon icon, ImVec2 centre, ImU32 ink) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const auto at = [&](float x, float y) { return ImVec2(centre.x + em(x), centre.y + em(y)); };
  switch (icon) {
    case Icon::kPlay: return canvas.AddTriangleFilled(at(-0.3F, -0.45F), at(0.45F, 0), at(-0.3F, 0.45F), ink);
    case Icon::kPause:
      canvas.AddRectFilled(at(-0.35F, -0.4F), at(-0.1F, 0.4F), ink);
      return canvas.AddRectFilled(at(0.1F, -0.4F), at(0.35F, 0.4F), ink);
    case Icon::kReset:
      canvas.PathArcTo(centre, em(0.32F), -2.2F, 2.8F, 12);
      canvas.PathStroke(ink, 0, em(0.1F));
      return canvas.AddTriangleFilled(at(-0.42F, -0.52F), at(-0.02F, -0.12F), at(-0.46F, -0.08F), ink);
    case Icon::kSound:
    case Icon::kMuted:
      canvas.AddRectFilled(at(-0.55F, -0.18F), at(-0.2F, 0.18F), ink);
      canvas.AddTriangleFilled(at(-0.45F, 0), at(0, -0.45F), at(0, 0.45F), ink);
      if (icon == Icon::kMuted) {
        canvas.AddLine(at(0.15F, -0.22F), at(0.55F, 0.18F), ink, em(0.1F));
        return canvas.AddLine(at(0.15F, 0.18F), at(0.55F, -0.22F), ink, em(0.1F));
      }
      canvas.PathArcTo(centre, em(0.38F), -0.9F, 0.9F, 8);
      return canvas.PathStroke(ink, 0, em(0.1F));
  }
}

}  // namespace

void begin_pane(const char* name, ImVec2 place, ImVec2 size, ImVec2 pivot, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(place, ImGuiCond_Always, pivot);
  ImGui::SetNextWindowSize(size);
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoNav);
}

void text(const std::string& words, ImGuiCol colour) {
  coloured_text(words, ImGui::ColorConvertFloat4ToU32(ImGui::GetStyleColorVec4(colour)));
}

void coloured_text(const std::string& words, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextWrapped("%s", words.c_str());
  ImGui::PopStyleColor();
}

void tip(const std::string& words) {
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(em(22));
  ImGui::TextUnformatted(words.c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void label(const std::string& name, const std::string& help, float spare) {
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(name.c_str());
  tip(help);
  ImGui::SameLine(em(9));
  ImGui::SetNextItemWidth(-spare - FLT_MIN);
}

bool button(const char* name, const char* help, bool enabled, float width) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = ImGui::Button(name, {width, 0});
  ImGui::EndDisabled();
  tip(help);
  return pressed;
}

bool toggle(const char* name, const char* help, bool on, float width) {
  if (on) {
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_WindowBg));
    for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive})
      ImGui::PushStyleColor(part, kAccent);
  }
  const bool pressed = ImGui::Button(name, {width, 0});
  if (on) ImGui::PopStyleColor(4);
  if (*help != '\0') tip(help);
  return pressed;
}

float share_of_line(int buttons) {
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  return std::floor((ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(buttons) - gap);
}

bool icon_button(const char* id, Icon icon, const std::string& help, ImVec2 size) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const bool pressed = ImGui::InvisibleButton(id, size);
  draw_icon(icon, {at.x + size.x / 2, at.y + size.y / 2},
            ImGui::GetColorU32(ImGui::IsItemHovered() ? ImGuiCol_CheckMark : ImGuiCol_Text));
  tip(help);
  return pressed;
}

float pointed_share() {
  const float margin = em(0.4F);
  return std::clamp((ImGui::GetMousePos().x - ImGui::GetItemRectMin().x - margin) /
                        (ImGui::GetItemRectSize().x - 2 * margin),
                    0.F, 1.F);
}

std::optional<float> track(const char* id, float share, ImVec2 size) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  size.x = std::max(size.x, em(2));
  ImGui::InvisibleButton(id, size);
  const bool active = ImGui::IsItemActive();
  const float margin = em(0.4F);
  const float middle = std::round(at.y + size.y / 2);
  const float half = std::round(em(0.11F));
  const float knob = at.x + margin + std::round((size.x - 2 * margin) * std::clamp(share, 0.F, 1.F));
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled({knob, middle - half}, {at.x + size.x, middle + half},
                       ImGui::GetColorU32(ImGuiCol_FrameBgHovered));
  canvas.AddRectFilled({at.x, middle - half}, {knob, middle + half},
                       ImGui::GetColorU32(ImGuiCol_PlotHistogram));
  canvas.AddCircleFilled({knob, middle}, em(active || ImGui::IsItemHovered() ? 0.4F : 0.33F),
                         ImGui::GetColorU32(kAccent));
  if (ImGui::IsItemActivated() || (active && ImGui::GetIO().MouseDelta.x != 0)) return pointed_share();
  return std::nullopt;
}

bool text_field(const char* id, std::string& words, const char* hint) {
  constexpr std::size_t kLongestPath = 4096;
  words.resize(kLongestPath);
  const bool entered =
      ImGui::InputTextWithHint(id, hint, words.data(), words.size(),
                               ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  words.resize(std::min(words.find('\0'), words.size()));
  return entered;
}

}  // namespace sandreel
