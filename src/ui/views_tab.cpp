#include <fmt/format.h>

#include "ui/tabs.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

void draw_switch(const char* name, const char* help, bool& on) {
  ImGui::Checkbox(name, &on);
  ImGui::Indent(ImGui::GetFrameHeight() + ImGui::GetStyle().ItemInnerSpacing.x);
  wrapped_text(help, ImGuiCol_TextDisabled);
  ImGui::Unindent(ImGui::GetFrameHeight() + ImGui::GetStyle().ItemInnerSpacing.x);
}

}  // namespace

void draw_views_tab(const UiContext& ui) {
  Views views = ui.document.views();
  wrapped_text(
      "Views show how the simulation works. They are not part of a look, and Export leaves them out.",
      ImGuiCol_TextDisabled);
  ImGui::Spacing();
  pick("compare with", "A second picture, apart from the particles.", views.reference,
       {{Reference::kNone, "nothing"}, {Reference::kSource, "the source"}, {Reference::kMask, "the mask"}});
  pick("shown", "Where that picture goes.", views.beside, {{false, "inset"}, {true, "beside"}});
  ImGui::Spacing();
  draw_switch("SDF contours", "Distance from the outline: orange inside, blue outside.", views.contours);
  draw_switch("wind", "The speed that the particles are driven towards.", views.wind);
  draw_switch("grid", "The cells that the forces are computed on.", views.grid);
  draw_switch("force chains", "Contacts whose load is above the mean.", views.force_chains);
  if (views != ui.document.views()) ui.send(edit::SetViews{views});
  ImGui::Spacing();
  label(fmt::format("zoom {:.3g}×", ui.status.zoom), "The wheel zooms, and Ctrl+drag pans.");
  if (button("Whole picture", "Undo the zoom (Home)", ui.status.zoom > 1)) ui.send(whole_picture());
  ImGui::Spacing();
  pick(
      "solver", "What simulates the particles. They are kept when it changes.", ui.settings.solver,
      {{SolverChoice::kAuto, "automatic"}, {SolverChoice::kCpu, "the CPU"}, {SolverChoice::kGpu, "the GPU"}});
  wrapped_text(
      ui.status.health.solver == SolverKind::kGpu ? "The GPU is simulating." : "The CPU is simulating.",
      ImGuiCol_TextDisabled);
}

}  // namespace sandreel
