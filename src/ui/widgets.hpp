#pragma once

#include <imgui.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace sandreel {

constexpr ImU32 kAccent = IM_COL32(232, 180, 100, 255);
constexpr ImU32 kWarning = IM_COL32(255, 160, 70, 255);
constexpr ImU32 kAlarm = IM_COL32(255, 84, 72, 255);
constexpr ImU32 kCool = IM_COL32(112, 190, 232, 255);

/// Sets ImGui's colours, and its sizes at this scale.
void apply_theme(float scale);

/// The height of a line of text, which sizes follow so that they scale with it.
inline float em(float lines = 1) { return lines * ImGui::GetFontSize(); }

/// Begins a window that the user can neither move nor size. A height of 0 fits what it holds.
void begin_pane(const char* name, ImVec2 place, ImVec2 size, ImVec2 pivot = {}, ImGuiWindowFlags flags = 0);

/// Plain text, wrapped at the window's edge.
void wrapped_text(const std::string& text, ImGuiCol colour = ImGuiCol_Text);
void coloured_text(const std::string& text, ImU32 colour);

/// Shown while the mouse rests on the last item.
void tooltip(const std::string& text);

/// Names the control that follows, which gets the rest of the line less `spare`.
void label(const std::string& name, const std::string& help, float spare = 0);

bool button(const char* name, const char* help, bool enabled = true, float width = 0);

/// A button that is lit while `on`.
bool toggle(const char* name, const char* help, bool on, float width = 0);

/// A line to click, for a name that may hold anything: ImGui would take a "##" in a label for the start of an
/// id.
bool row(int id, const std::string& name, ImU32 colour, bool selected = false, float width = 0);

/// The width of each of so many buttons that fill a line.
float button_width(int buttons);

enum class Icon { kPlay, kPause, kPrevious, kNext, kReset, kSound, kMuted, kUp, kDown, kCross };
bool icon_button(const char* id, Icon icon, const std::string& help, ImVec2 size);

/// A thin slider that is filled up to `fraction`. Returns the fraction that the user has just moved it to.
std::optional<float> slider(const char* id, float fraction, ImVec2 size);

/// Before a slider: marks a limit on it, and tints the side that lies `beyond`, which is 1 for the right or
/// 0.
void mark_limit(float fraction, float beyond, ImVec2 size);

/// Over the last item, which has room for so many `points`, with the last value at the right.
void draw_curve(const std::vector<float>& values, int points, float min, float max, ImU32 colour);

/// Goes on in the same line, so far from its end.
void align_right(float width);
void figure_at_right(const std::string& text);

/// A pointer in some versions of ImGui, and a number in others.
inline ImTextureID texture_id(unsigned name) { return std::bit_cast<ImTextureID>(std::uintptr_t{name}); }

/// The fraction of the last slider that lies left of the mouse.
float pointed_fraction();

/// The point of its track at a fraction.
ImVec2 slider_point(float fraction);

/// A menu as wide as the pane, above or below the last item. A right click opens it while `pointed_at`. If it
/// returns true, call ImGui::EndPopup.
bool begin_menu_of_item(const char* id, bool pointed_at);

/// A list to pick one value from.
template <typename Value>
void pick(const char* name, const char* help, Value& value,
          std::initializer_list<std::pair<Value, const char*>> options) {
  label(name, help);
  const auto* current = std::ranges::find(options, value, &std::pair<Value, const char*>::first);
  ImGui::PushID(name);
  if (ImGui::BeginCombo("", current == options.end() ? "" : current->second)) {
    for (const auto& [option, text] : options) {
      if (ImGui::Selectable(text, option == value)) value = option;
    }
    ImGui::EndCombo();
  }
  ImGui::PopID();
}

/// A swatch for each colour, which opens a picker, in the rest of the line less `spare`. `shown` are those in
/// effect: the user's `own`, or while there are none, the ones that a change starts from.
void edit_colours(std::vector<std::uint32_t>& own, std::vector<std::uint32_t> shown, int most, float spare);

/// A field of several lines.
void text_area(const char* id, std::string& text, ImVec2 size);

/// A field of text. Returns whether Enter was pressed in it.
bool text_field(const char* id, std::string& text, const char* hint = "");

}  // namespace sandreel
