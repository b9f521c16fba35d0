#include "ui/panel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "params/preset.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"
#include "ui/overlays.hpp"
#include "ui/readable.hpp"
#include "ui/tabs.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

constexpr double kHealthInterval = 0.4;  // seconds: figures that change faster cannot be read
constexpr std::array kTabNames{"Tune", "Show", "Plots", "Views", "Record"};
constexpr ImGuiWindowFlags kBehind = ImGuiWindowFlags_NoBringToFrontOnFocus;

/// One line, so that nothing moves when a warning comes.
void draw_health(const Status::Health& health, const Transport& transport) {
  const std::vector<std::string> warnings = lasting_warnings(health, transport);
  const std::string count = with_thousands(health.particles) + " particles";
  const std::string rate = transport.running ? fmt::format(", {} steps/s", health.states_per_second) : "";
  ImGui::TextDisabled("%s", (count + (warnings.empty() ? rate : "")).c_str());
  tooltip(fmt::format("{}, {:.0f} substeps a frame{}", count, health.substeps, rate));
  if (warnings.empty()) return;
  const std::string text = fmt::format("● {} warning{}", warnings.size(), warnings.size() > 1 ? "s" : "");
  ImGui::SameLine(ImGui::GetWindowWidth() - ImGui::GetStyle().WindowPadding.x -
                  ImGui::CalcTextSize(text.c_str()).x);
  ImGui::TextColored(ImColor(kWarning), "%s", text.c_str());
  tooltip(fmt::format("{}", fmt::join(warnings, "\n\n")));
}

}  // namespace

void Panel::draw_preset_button(const UiContext& ui, float width) {
  std::string shown = ui.document.preset().name + (ui.document.changed() ? " (changed)" : "");
  const Cues& cues = ui.params.cues;
  if (const std::optional<int> placed = cues.placed_before(ui.status.transport.time))
    shown = fmt::format("cue at {} {}", format_moment(cues.list()[*placed].at), cues.list()[*placed].preset);
  if (button("##presets", picking_ ? "Back to the tab (Esc)" : "All the presets, with their pictures", true,
             width))
    picking_ = !picking_;
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const char* more = picking_ ? "Close" : "All presets";
  const float right = high.x - padding.x - ImGui::CalcTextSize(more).x;
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddText({right, low.y + padding.y}, ImGui::GetColorU32(ImGuiCol_CheckMark), more);
  canvas.PushClipRect(low, {right - padding.x, high.y}, true);
  canvas.AddText({low.x + padding.x, low.y + padding.y}, ImGui::GetColorU32(ImGuiCol_Text), shown.c_str());
  canvas.PopClipRect();
}

void Panel::draw_saving(const UiContext& ui) {
  if (button("Save", "Save the parameters, with any cues, as a preset of your own", true, button_width(1)))
    ui.send(FileAction::kChooseSaveFile);
  if (std::exchange(asking_, false)) {
    const std::string& current = ui.document.preset().name;
    name_ = std::ranges::count(ui.status.saved_presets, current) > 0 ? current : "";
    ImGui::OpenPopup("save");
  }
  ImGui::SetNextWindowPos(ImGui::GetItemRectMax(), ImGuiCond_Always, {1, 0});
  ImGui::SetNextWindowSize(
      {ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x - ImGui::GetStyle().WindowPadding.x, 0});
  if (!ImGui::BeginPopup("save")) return;
  if (ImGui::IsWindowAppearing() || std::exchange(refused_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-em(5.5F));
  const bool entered = text_field("##name", name_, "a name for this look");
  const std::optional<std::string> fault = check_preset_name(name_);
  // Enter never replaces another preset than the one that is being worked on.
  const bool listed = std::ranges::count(ui.status.saved_presets, name_) > 0;
  const bool taken = !fault && name_ != ui.document.preset().name && listed;
  ImGui::SameLine();
  if (button(taken ? "Replace###save" : "Save###save", "Write it to your folder of presets", !fault,
             button_width(1)) ||
      (entered && !taken && !fault)) {
    ui.commands.push_back({ViewerAction::kSavePreset, listed ? 1.0 : 0.0, name_});
    ImGui::CloseCurrentPopup();
  } else {
    refused_ = entered;
  }
  if (taken) coloured_text("There is a preset of that name.", kWarning);
  if (fault && !name_.empty()) coloured_text(*fault, kWarning);
  ImGui::EndPopup();
}

void Panel::draw_head(const UiContext& ui) {
  const float quarter = button_width(4);
  draw_preset_button(ui, 3 * quarter + 2 * ImGui::GetStyle().ItemSpacing.x);
  ImGui::SameLine();
  draw_saving(ui);

  if (button("Undo", "Undo the last change (Ctrl+Z)", ui.document.can_undo(), quarter)) ui.send(edit::Undo{});
  ImGui::SameLine();
  if (button("Redo", "Redo it (Ctrl+Y)", ui.document.can_redo(), quarter)) ui.send(edit::Redo{});
  ImGui::SameLine();
  if (toggle("Freeze", "Stop the particles too (z)", ui.status.frozen, quarter))
    ui.send(PlayAction::kToggleFreeze);
  ImGui::SameLine();
  if (button("Step", "Let frozen particles move for 1/30 s (n)", true, button_width(1)))
    ui.send(PlayAction::kSingleStep);

  ImGui::Spacing();
  const float tab = button_width(count_of(kTabNames));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
  ImGui::PushStyleColor(ImGuiCol_Button, 0);
  for (int index = 0; index < count_of(kTabNames); ++index) {
    const bool open = static_cast<int>(tab_) == index && !picking_;
    if (index > 0) ImGui::SameLine();
    ImGui::PushStyleColor(ImGuiCol_Text,
                          ImGui::GetStyleColorVec4(open ? ImGuiCol_CheckMark : ImGuiCol_TextDisabled));
    if (ImGui::Button(kTabNames[index], {tab, 0})) {
      tab_ = static_cast<Tab>(index);
      picking_ = false;
    }
    ImGui::PopStyleColor();
    const ImVec2 corner = ImGui::GetItemRectMax();
    ImGui::GetWindowDrawList()->AddRectFilled(
        {corner.x - tab, corner.y}, {corner.x, corner.y + std::round(em(0.12F))},
        ImGui::GetColorU32(open ? ImGuiCol_CheckMark : ImGuiCol_Separator));
  }
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
}

void Panel::draw_tab(const UiContext& ui, Loupe& loupe) {
  switch (tab_) {
    case Tab::kTune: return draw_tune_tab(ui, presets_, loupe);
    case Tab::kShow: return draw_show_tab(ui);
    case Tab::kPlots: return draw_plots_tab(ui);
    case Tab::kViews: return draw_views_tab(ui);
    case Tab::kRecord: return draw_record_tab(ui);
  }
}

void Panel::draw(const UiContext& ui, Loupe& loupe, ImVec2 place, ImVec2 size) {
  const ImGuiStyle& style = ImGui::GetStyle();
  const float head =
      std::round(3 * ImGui::GetFrameHeightWithSpacing() + 2 * style.ItemSpacing.y + style.WindowPadding.y);
  begin_pane("head", place, {size.x, head}, {},
             kBehind | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  draw_head(ui);
  ImGui::End();

  const float foot = std::round(em() + 2 * style.WindowPadding.y);
  begin_pane(picking_ ? "presets" : kTabNames[static_cast<int>(tab_)], {place.x, place.y + head},
             {size.x, std::max(size.y - head - foot, 1.F)}, {}, kBehind);
  picking_ ? presets_.draw_all(ui) : draw_tab(ui, loupe);
  ImGui::End();

  if (ImGui::GetTime() >= health_due_ || !ui.status.transport.running) {
    health_ = ui.status.health;
    health_due_ = ImGui::GetTime() + kHealthInterval;
  }

  begin_pane("foot", {place.x, place.y + size.y}, {size.x, foot}, {0, 1},
             kBehind | ImGuiWindowFlags_NoScrollbar);
  draw_health(health_, ui.status.transport);

  ImGui::End();
}

}  // namespace sandreel
