

#include "ui/tabs.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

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
  Opening opening = ui.params.opening;
  pick("opening", "How the first picture comes to be. Go back to the start to see it.", opening,
       {{Opening::kFormed, "formed"}, {Opening::kPour, "poured in"}, {Opening::kHeap, "from a heap"}});
  if (opening != ui.params.opening) ui.set(find_param("opening"), static_cast<double>(opening));
  ImGui::Spacing();
  ImGui::Separator();
  draw_title(ui);
}

}  // namespace sandreel
