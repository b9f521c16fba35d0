#include "ui/panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "params/preset.hpp"
#include "params/show.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"
#include "ui/tabs.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

constexpr double kHealthInterval = 0.4;  // seconds: figures that change faster cannot be read
constexpr std::array kTabNames{"Tune", "Show", "Plots", "Views", "Record"};
constexpr ImGuiWindowFlags kBehind = ImGuiWindowFlags_NoBringToFrontOnFocus;

void draw_presets(const UiContext& ui, float width) {
  const Preset& current = ui.status.preset;
  std::string shown = current.name + (ui.status.changed ? " (changed)" : "");
  const Cues& cues = ui.settings.params.cues;
  if (const std::optional<int> mark = mark_at(cues, ui.status.transport.time))
    shown = fmt::format("cue at {} {}", format_moment(cues.list()[*mark].at), cues.list()[*mark].preset);
  ImGui::SetNextItemWidth(width);
  if (!ImGui::BeginCombo("##preset", shown.c_str(), ImGuiComboFlags_HeightLargest)) return tooltip("Presets");
  for (const std::string& name : ui.status.preset_names) {
    if (ImGui::Selectable(name.c_str(), name == current.name)) ui.send(ViewerAction::kLoadPreset, name);
  }
  ImGui::EndCombo();
}

void draw_health(const Status::Health& health, const Transport& transport) {
  const std::string rate = transport.running ? fmt::format(", {} states/s", health.states_per_second) : "";
  wrapped_text(fmt::format("{} particles, {:.0f} substeps{}", health.particles, health.substeps, rate),
               ImGuiCol_TextDisabled);
  const auto warn = [](const std::string& text) { coloured_text(text, kWarning); };
  if (health.shedding || health.skipping) {
    warn(fmt::format("This machine cannot keep up, so it is shedding {}. Fewer particles would help.",
                     health.skipping ? "substeps and frames" : "substeps"));
  }
  for (const Limit& limit : health.limits)
    warn((health.shedding && limit.remedy.empty() ? "Meanwhile " + describe(limit) : advise(limit)) + ".");
  if (transport.frames_late) warn("The video cannot be decoded in time, so the picture lags.");
  if (transport.no_sound_device) warn("No sound device: playing silently.");
}

}  // namespace

void Panel::draw_saving(const UiContext& ui) {
  if (button("Save", "Save the parameters, with any cues, as a preset of your own", true, button_width(1))) {
    const std::string& current = ui.status.preset.name;
    const bool saved =
        std::ranges::count(ui.status.preset_names, current) > std::ranges::count(preset_names(), current);
    name_ = saved ? current : "";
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
  const bool listed = std::ranges::count(ui.status.preset_names, name_) > 0;
  const bool taken = !fault && name_ != ui.status.preset.name && listed;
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
  draw_presets(ui, 3 * quarter + 2 * ImGui::GetStyle().ItemSpacing.x);
  ImGui::SameLine();
  draw_saving(ui);

  if (button("Undo", "Undo the last change (Ctrl+Z)", ui.status.can_undo, quarter))
    ui.send(ViewerAction::kUndo);
  ImGui::SameLine();
  if (button("Redo", "Redo it (Ctrl+Y)", ui.status.can_redo, quarter)) ui.send(ViewerAction::kRedo);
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
    const bool open = static_cast<int>(tab_) == index;
    if (index > 0) ImGui::SameLine();
    ImGui::PushStyleColor(ImGuiCol_Text,
                          ImGui::GetStyleColorVec4(open ? ImGuiCol_CheckMark : ImGuiCol_TextDisabled));
    if (ImGui::Button(kTabNames[index], {tab, 0})) tab_ = static_cast<Tab>(index);
    ImGui::PopStyleColor();
    const ImVec2 corner = ImGui::GetItemRectMax();
    ImGui::GetWindowDrawList()->AddRectFilled(
        {corner.x - tab, corner.y}, {corner.x, corner.y + std::round(em(0.12F))},
        ImGui::GetColorU32(open ? ImGuiCol_CheckMark : ImGuiCol_Separator));
  }
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
}

void Panel::draw(const UiContext& ui, ImVec2 place, ImVec2 size) {
  const ImGuiStyle& style = ImGui::GetStyle();
  const float head =
      std::round(3 * ImGui::GetFrameHeightWithSpacing() + 2 * style.ItemSpacing.y + style.WindowPadding.y);
  begin_pane("head", place, {size.x, head}, {},
             kBehind | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  draw_head(ui);
  ImGui::End();

  begin_pane(kTabNames[static_cast<int>(tab_)], {place.x, place.y + head},
             {size.x, std::max(size.y - head - foot_height_, 1.F)}, {}, kBehind);
  switch (tab_) {
    case Tab::kTune: tune_.draw(ui); break;
    case Tab::kShow: draw_show_tab(ui); break;
    case Tab::kPlots: draw_plots_tab(ui); break;
    case Tab::kViews: draw_views_tab(ui); break;
    case Tab::kRecord: draw_record_tab(ui); break;
  }
  ImGui::End();

  if (ImGui::GetTime() >= health_due_ || !ui.status.transport.running) {
    health_ = ui.status.health;
    health_due_ = ImGui::GetTime() + kHealthInterval;
  }
  // A window of its own: a notice is never scrolled away, and never moves a slider.
  begin_pane("foot", {place.x, place.y + size.y}, {size.x, 0}, {0, 1}, kBehind);
  draw_health(health_, ui.status.transport);
  foot_height_ = ImGui::GetWindowHeight();
  ImGui::End();
}

}  // namespace sandreel
