#include <utility>
#include <vector>

#include "support/numeric.hpp"
#include "ui/cue_fields.hpp"
#include "ui/tabs.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

// Of the list's columns, in lines of text.
constexpr float kStartWidth = 4.7F;
constexpr float kLengthWidth = 3;
constexpr float kIconWidth = 1;
constexpr float kColumnGap = 0.2F;

void draw_row(const UiContext& ui, const CueItem& item) {
  const ImVec2 icon(em(kIconWidth), ImGui::GetFrameHeight());
  const auto next_column = [](float width) {
    ImGui::SameLine(0, em(kColumnGap));
    ImGui::SetNextItemWidth(em(width));
  };
  if (icon_button("go", Icon::kNext, "Go to it", icon)) seek_to(ui, item);
  next_column(kStartWidth);
  draw_start_field(ui, item);
  ImGui::BeginDisabled(item.take != 0);
  next_column(kLengthWidth);
  draw_length_field(ui, item);
  next_column(-kIconWidth - kColumnGap);
  draw_kind_field(ui, item);
  ImGui::EndDisabled();
  ImGui::SameLine(0, em(kColumnGap));
  if (icon_button("delete", Icon::kCross, "Delete it. Undo brings it back", icon))
    ui.send(edit::SetCues{without(ui.params.cues, item)});
}

void draw_list(const UiContext& ui) {
  const std::vector<CueItem> items = items_of(ui.params.cues);
  if (items.empty()) return;
  ImGui::Spacing();
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.3F), ImGui::GetStyle().FramePadding.y});
  float across = ImGui::GetCursorPosX() + em(kIconWidth + kColumnGap + 0.3F);
  ImGui::Dummy({});
  for (const auto& [name, width] : {std::pair{"at", kStartWidth}, {"over", kLengthWidth}, {"kind", 0.F}}) {
    ImGui::SameLine(std::exchange(across, across + em(width + kColumnGap)));
    ImGui::TextDisabled("%s", name);
  }
  ImGuiListClipper clipper;
  clipper.Begin(count_of(items), ImGui::GetFrameHeightWithSpacing());
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      ImGui::PushID(row);
      draw_row(ui, items[row]);
      ImGui::PopID();
    }
  }
  ImGui::PopStyleVar();
}

void draw_title(const UiContext& ui) {
  coloured_text("Title", kAccent);
  text_area("##title", ui.settings.title, {button_width(1), em(3.8F)});
  tooltip("Words to draw in place of the video");
  std::string& font = ui.settings.font;
  label("font", "Letters that it lacks come from any other.");
  if (ImGui::BeginCombo("##font", font.empty() ? "Sans Bold" : font.c_str(), ImGuiComboFlags_HeightLarge)) {
    if (ui.status.font_names.empty()) ui.send(ViewerAction::kListFonts);
    for (const std::string& family : ui.status.font_names) {
      for (const std::string& name : {family, family + " Bold"}) {
        if (ImGui::Selectable(name.c_str(), name == font)) font = name;
      }
    }
    ImGui::EndCombo();
  }
  if (button("Show the title", "It has the shape that is set for Export", !ui.settings.title.empty(),
             button_width(1)))
    ui.send(ViewerAction::kShowTitle);
}

}  // namespace

void draw_show_tab(const UiContext& ui) {
  coloured_text("Cues and takes", kAccent);
  wrapped_text(
      "Add a cue, and then change anything, or pick a preset. Or write a take: your sliders, camera and "
      "strokes, as you play.",
      ImGuiCol_TextDisabled);
  const bool writing = ui.document.take().has_value();
  const float half = button_width(2);
  if (button("Add a cue", "At the playhead (c). Click it on the timeline to ease it in", true, half))
    ui.send(edit::AddCue{});
  ImGui::SameLine();
  if (toggle(writing ? "Stop###write" : "Write a take###write",
             "Store what you do against the video's time (w)", writing, half))
    ui.send(edit::ToggleTake{});
  draw_transition_buttons(ui, half);
  Opening opening = ui.params.opening;
  pick("at the start", "How the first picture comes to be. Go back to the start to see it.", opening,
       {{Opening::kFormed, "formed"}, {Opening::kPour, "poured in"}, {Opening::kHeap, "from a heap"}});
  if (opening != ui.params.opening) ui.set(find_param("opening"), static_cast<double>(opening));
  draw_list(ui);
  ImGui::Spacing();
  ImGui::Separator();
  draw_title(ui);
}

}  // namespace sandreel
