#pragma once

#include <imgui.h>

namespace sandreel {

constexpr ImU32 kAccent = IM_COL32(232, 180, 100, 255);
constexpr ImU32 kWarning = IM_COL32(255, 160, 70, 255);
constexpr ImU32 kAlarm = IM_COL32(255, 84, 72, 255);
constexpr ImU32 kCool = IM_COL32(112, 190, 232, 255);

/// Sets ImGui's colours, and its sizes at this scale.
void apply_theme(float scale);

}  // namespace sandreel
