#include "ui/theme.hpp"

#include <initializer_list>

namespace sandreel {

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

}  // namespace sandreel
