#pragma once

#include <imgui.h>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>

namespace sandreel {

/// The height of a line of text, which sizes follow so that they scale with it.
inline float em(float lines = 1) { return lines * ImGui::GetFontSize(); }

/// Begins a window that the user can neither move nor size. A height of 0 fits what it holds.
void begin_pane(const char* name, ImVec2 place, ImVec2 size, ImVec2 pivot = {}, ImGuiWindowFlags flags = 0);

/// Plain text, wrapped at the window's edge.
void text(const std::string& words, ImGuiCol colour = ImGuiCol_Text);
void coloured_text(const std::string& words, ImU32 colour);

/// Shown while the mouse rests on the last item.
void tip(const std::string& words);

/// Names the control that follows, which gets the rest of the line less `spare`.
void label(const std::string& name, const std::string& help, float spare = 0);

bool button(const char* name, const char* help, bool enabled = true, float width = 0);

/// A button that is lit while `on`.
bool toggle(const char* name, const char* help, bool on, float width = 0);

/// The width of each of so many buttons that fill a line.
float share_of_line(int buttons);

enum class Icon { kPlay, kPause, kReset, kSound, kMuted };
bool icon_button(const char* id, Icon icon, const std::string& help, ImVec2 size);

/// A thin slider that is filled up to `share`. Returns the share that the user has just moved it to.
std::optional<float> track(const char* id, float share, ImVec2 size);

/// The share of the last track that lies left of the mouse.
float pointed_share();

/// A list to pick one value from.
template <typename Value>
void pick(const char* name, const char* help, Value& value,
          std::initializer_list<std::pair<Value, const char*>> offers) {
  label(name, help);
  const auto* present = std::ranges::find(offers, value, &std::pair<Value, const char*>::first);
  ImGui::PushID(name);
  if (ImGui::BeginCombo("", present == offers.end() ? "" : present->second)) {
    for (const auto& [offer, words] : offers) {
      if (ImGui::Selectable(words, offer == value)) value = offer;
    }
    ImGui::EndCombo();
  }
  ImGui::PopID();
}

/// A field of text. Returns whether Enter was pressed in it.
bool text_field(const char* id, std::string& words, const char* hint = "");

}  // namespace sandreel
