#include <fmt/format.h>

#include "ui/tabs.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

void draw_switch(const char* name, const char* help, bool& on) {
  ImGui::Checkbox(name, &on);
  ImGui::Indent(ImGui::GetFrameHeight() + ImGui::GetStyle().ItemInnerSpacing.x);
  text(help, ImGuiCol_TextDisabled);
  ImGui::Unindent(ImGui::GetFrameHeight() + ImGui::GetStyle().ItemInnerSpacing.x);
}

}  // namespace

void draw_views_tab(const Form& form) {
  Views& views = form.choices.views;
  text("Views show the workings. They are no part of a look, and Export leaves them out.",
       ImGuiCol_TextDisabled);
  ImGui::Spacing();
  pick("compare with", "A second picture, apart from the particles.", views.reference,
       {{Reference::kNone, "nothing"}, {Reference::kSource, "the source"}, {Reference::kMask, "the mask"}});
  pick("shown", "Where that picture goes.", views.beside, {{false, "inset"}, {true, "beside"}});
  ImGui::Spacing();
  draw_switch("SDF contours", "Distance from the outline: orange inside, blue outside.", views.contours);
  draw_switch("wind", "The speed that the particles are driven towards.", views.wind);
  draw_switch("grid", "The cells that the forces are worked out on.", views.grid);
  draw_switch("force chains", "Contacts that bear more than the mean.", views.force_chains);
  ImGui::Spacing();
  label(fmt::format("zoom {:.3g}×", form.status.zoom), "The wheel zooms, and Ctrl+drag pans.");
  if (button("Whole picture", "Undo the zoom (Home)", form.status.zoom > 1))
    form.send(ViewerAction::kResetCamera);
}

}  // namespace sandreel
