#include "ui/widgets.hpp"

#include <cfloat>
#include <cmath>
#include <initializer_list>

#include "draw/palettes.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr std::size_t kLongestText = 4096;  // as a path is
constexpr float kSliderMargin = 0.4F;       // lines

void draw_icon(Icon icon, ImVec2 centre, ImU32 ink) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const auto at = [&](float x, float y) { return ImVec2(centre.x + em(x), centre.y + em(y)); };
  switch (icon) {
    case Icon::kPlay: return canvas.AddTriangleFilled(at(-0.3F, -0.45F), at(0.45F, 0), at(-0.3F, 0.45F), ink);
    case Icon::kPause:
      canvas.AddRectFilled(at(-0.35F, -0.4F), at(-0.1F, 0.4F), ink);
      return canvas.AddRectFilled(at(0.1F, -0.4F), at(0.35F, 0.4F), ink);
    case Icon::kPrevious:
      canvas.AddRectFilled(at(-0.38F, -0.3F), at(-0.25F, 0.3F), ink);
      return canvas.AddTriangleFilled(at(-0.25F, 0), at(0.3F, -0.32F), at(0.3F, 0.32F), ink);
    case Icon::kNext:
      canvas.AddRectFilled(at(0.25F, -0.3F), at(0.38F, 0.3F), ink);
      return canvas.AddTriangleFilled(at(-0.3F, -0.32F), at(0.25F, 0), at(-0.3F, 0.32F), ink);
    case Icon::kReset:
      canvas.PathArcTo(centre, em(0.32F), -2.2F, 2.8F, 12);
      canvas.PathStroke(ink, 0, em(0.1F));
      return canvas.AddTriangleFilled(at(-0.42F, -0.52F), at(-0.02F, -0.12F), at(-0.46F, -0.08F), ink);
    case Icon::kCross:
      canvas.AddLine(at(-0.27F, -0.27F), at(0.27F, 0.27F), ink, em(0.1F));
      return canvas.AddLine(at(-0.27F, 0.27F), at(0.27F, -0.27F), ink, em(0.1F));
    case Icon::kUp:
    case Icon::kDown:
      for (const float x : {-0.35F, 0.F, 0.35F})
        canvas.PathLineTo(at(x, (x == 0) == (icon == Icon::kUp) ? -0.2F : 0.15F));
      return canvas.PathStroke(ink, 0, em(0.12F));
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

void edit_stops(std::vector<std::uint32_t>& own, const std::vector<std::uint32_t>& shown, int index,
                int most) {
  if (button("Add", "Add a colour after this one", count_of(shown) < most)) {
    own = shown;
    own.insert(own.begin() + index, shown[index]);
  }
  ImGui::SameLine();
  if (button("Remove", "Take this colour out", shown.size() > 1)) {
    own = shown;
    own.erase(own.begin() + index);
    ImGui::CloseCurrentPopup();
  }
}

}  // namespace

void apply_theme(float scale) {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowBorderSize = style.ChildBorderSize = 0;
  style.WindowPadding = {12, 8};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 5};
  style.FrameRounding = style.ScrollbarRounding = 3;
  style.ScrollbarSize = 10;
  style.WindowMinSize = {4, 4};
  style.ScaleAllSizes(scale);
  const auto paint = [&](std::initializer_list<ImGuiCol> parts, const ImColor& colour) {
    for (const ImGuiCol part : parts) style.Colors[part] = colour;
  };
  paint({ImGuiCol_Text}, {240, 232, 220});
  paint({ImGuiCol_TextDisabled}, {165, 155, 142});
  paint({ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg}, {26, 22, 20});
  paint({ImGuiCol_PopupBg}, {38, 32, 29});
  paint({ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator}, {54, 47, 42});
  paint({ImGuiCol_Header}, {44, 38, 34});
  paint({ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab,
         ImGuiCol_Border},
        {72, 62, 54});
  paint({ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive}, {90, 76, 64});
  paint({ImGuiCol_TextSelectedBg, ImGuiCol_PlotHistogram}, {150, 108, 54});
  paint({ImGuiCol_CheckMark}, kAccent);
}

void begin_pane(const char* name, ImVec2 place, ImVec2 size, ImVec2 pivot, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(place, ImGuiCond_Always, pivot);
  ImGui::SetNextWindowSize(size);
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoNav);
}

void wrapped_text(const std::string& text, ImGuiCol colour) {
  coloured_text(text, ImGui::ColorConvertFloat4ToU32(ImGui::GetStyleColorVec4(colour)));
}

void coloured_text(const std::string& text, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextWrapped("%s", text.c_str());
  ImGui::PopStyleColor();
}

void tooltip(const std::string& text) {
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(em(22));
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void label(const std::string& name, const std::string& help, float spare) {
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(name.c_str());
  tooltip(help);
  ImGui::SameLine(em(9));
  ImGui::SetNextItemWidth(-spare - FLT_MIN);
}

bool button(const char* name, const char* help, bool enabled, float width) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = ImGui::Button(name, {width, 0});
  ImGui::EndDisabled();
  tooltip(help);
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
  if (*help != '\0') tooltip(help);
  return pressed;
}

bool row(int id, const std::string& name, ImU32 colour, bool selected, float width) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::PushID(id);
  const bool clicked = ImGui::Selectable("##row", selected, 0, {width, 0});
  ImGui::PopID();
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.PushClipRect(at, ImGui::GetItemRectMax(), true);
  canvas.AddText(at, colour, name.c_str());
  canvas.PopClipRect();
  return clicked;
}

float button_width(int buttons) {
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  return std::floor((ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(buttons) - gap);
}

bool icon_button(const char* id, Icon icon, const std::string& help, ImVec2 size) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const bool pressed = ImGui::InvisibleButton(id, size);
  draw_icon(icon, {at.x + size.x / 2, at.y + size.y / 2},
            ImGui::GetColorU32(ImGui::IsItemHovered() ? ImGuiCol_CheckMark : ImGuiCol_Text));
  tooltip(help);
  return pressed;
}

float pointed_fraction() {
  const float margin = em(kSliderMargin);
  return std::clamp((ImGui::GetMousePos().x - ImGui::GetItemRectMin().x - margin) /
                        (ImGui::GetItemRectSize().x - 2 * margin),
                    0.F, 1.F);
}

ImVec2 slider_point(float fraction) {
  const ImVec2 at = ImGui::GetItemRectMin();
  const ImVec2 size = ImGui::GetItemRectSize();
  const float margin = em(kSliderMargin);
  return {at.x + margin + std::round((size.x - 2 * margin) * std::clamp(fraction, 0.F, 1.F)),
          std::round(at.y + size.y / 2)};
}

bool begin_menu_of_item(const char* id, bool pointed_at) {
  if (pointed_at && ImGui::IsMouseClicked(ImGuiMouseButton_Right)) ImGui::OpenPopup(id);
  const bool above = ImGui::GetItemRectMin().y > ImGui::GetIO().DisplaySize.y / 2;
  const float edge = above ? ImGui::GetItemRectMin().y - em(1.2F) : ImGui::GetItemRectMax().y + em(0.2F);
  const float room = above ? edge : ImGui::GetIO().DisplaySize.y - edge;
  const float width = ImGui::GetWindowWidth() - em();
  ImGui::SetNextWindowPos({ImGui::GetWindowPos().x + em(0.3F), edge}, ImGuiCond_Always,
                          {0, above ? 1.F : 0.F});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, room});
  return ImGui::BeginPopup(id);
}

std::optional<float> slider(const char* id, float fraction, ImVec2 size) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  size.x = std::max(size.x, em(2));
  ImGui::InvisibleButton(id, size);
  const bool active = ImGui::IsItemActive();
  const auto [knob, middle] = slider_point(fraction);
  const float half = std::round(em(0.11F));
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled({knob, middle - half}, {at.x + size.x, middle + half},
                       ImGui::GetColorU32(ImGuiCol_FrameBgHovered));
  canvas.AddRectFilled({at.x, middle - half}, {knob, middle + half},
                       ImGui::GetColorU32(ImGuiCol_PlotHistogram));
  canvas.AddCircleFilled({knob, middle}, em(active || ImGui::IsItemHovered() ? 0.4F : 0.33F),
                         ImGui::GetColorU32(kAccent));
  if (ImGui::IsItemActivated() || (active && ImGui::GetIO().MouseDelta.x != 0)) return pointed_fraction();
  return std::nullopt;
}

void mark_limit(float fraction, float beyond, ImVec2 size) {
  if (fraction <= 0 || fraction >= 1) return;
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float margin = em(kSliderMargin);
  const float mark = at.x + margin + std::round((size.x - 2 * margin) * fraction);
  const float middle = std::round(at.y + size.y / 2);
  const float end = at.x + beyond * size.x;
  const float unit = std::round(em(0.07F));
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled({std::min(mark, end), middle - 5 * unit}, {std::max(mark, end), middle + 5 * unit},
                       ImGui::GetColorU32(IM_COL32(255, 84, 72, 56)));
  canvas.AddRectFilled({mark - unit, middle - 7 * unit}, {mark + unit, middle + 7 * unit},
                       ImGui::GetColorU32(kAlarm));
}

void draw_curve(const std::vector<float>& values, int points, float min, float max, ImU32 colour) {
  const ImVec2 corner = ImGui::GetItemRectMax();
  const ImVec2 size = ImGui::GetItemRectSize();
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  for (int k = 0; k < count_of(values); ++k) {
    canvas.PathLineTo({corner.x - size.x * to_float(count_of(values) - 1 - k) / to_float(points - 1),
                       corner.y - 1 - (size.y - 2) * (values[k] - min) / (max - min)});
  }
  canvas.PathStroke(ImGui::GetColorU32(colour), 0, std::round(em(0.07F)));
}

void align_right(float width) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - width);
}

void figure_at_right(const std::string& text) {
  align_right(ImGui::CalcTextSize(text.c_str()).x);
  ImGui::TextDisabled("%s", text.c_str());
}

void edit_colours(std::vector<std::uint32_t>& own, std::vector<std::uint32_t> shown, int most, float spare) {
  const int count = count_of(shown);
  const float width = std::max((ImGui::GetContentRegionAvail().x - spare) / to_float(count), 1.F);
  for (int k = 0; k < count; ++k) {
    ImGui::PushID(k);
    glm::vec3 colour = unpack(shown[k]);
    if (k > 0) ImGui::SameLine(0, 0);
    if (ImGui::ColorButton("swatch", {colour.r, colour.g, colour.b, 1},
                           ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop, {width, 0}))
      ImGui::OpenPopup("picker");
    tooltip("Click to change it");
    if (ImGui::BeginPopup("picker")) {
      ImGui::SetNextItemWidth(em(13));
      if (ImGui::ColorPicker3("##colour", &colour.r,
                              ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_DisplayHex)) {
        own = shown;
        own[k] = pack(colour) & 0xFFFFFFU;
      }
      if (most > 1) edit_stops(own, shown, k, most);
      ImGui::EndPopup();
    }
    ImGui::PopID();
  }
}

void text_area(const char* id, std::string& text, ImVec2 size) {
  text.resize(kLongestText);
  ImGui::InputTextMultiline(id, text.data(), text.size(), size);
  text.resize(std::min(text.find('\0'), text.size()));
}

bool text_field(const char* id, std::string& text, const char* hint) {
  text.resize(kLongestText);
  const bool entered =
      ImGui::InputTextWithHint(id, hint, text.data(), text.size(),
                               ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  text.resize(std::min(text.find('\0'), text.size()));
  return entered;
}

}  // namespace sandreel
