#include "ui/panel.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "params/preset.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr int kOpenGroups = 2;  // the choice of simulation, and its main controls
constexpr float kLabelWidth = 118;
constexpr float kTimelineRoom = 48;
constexpr double kStatusInterval = 0.4;  // seconds: figures that change faster cannot be read

void warn(const std::string& text) {
  ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(255, 170, 70, 255));
  ImGui::TextWrapped("%s", text.c_str());
  ImGui::PopStyleColor();
}

void label(std::string text) {
  std::ranges::replace(text, '_', ' ');
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(text.c_str());
  ImGui::SameLine(kLabelWidth);
  ImGui::SetNextItemWidth(-1);
}

/// About three significant digits, without an exponent.
const char* number_format(double value) {
  if (value == 0 || value >= 100) return "%.0f";
  if (value >= 1) return "%.2f";
  return value >= 0.1 ? "%.3f" : "%.4f";
}

bool draw_slider(const ParamSpec& spec, double& value) {
  const std::string format =
      fmt::format("{} {}", spec.kind() == ParamKind::kWhole ? "%.0f" : number_format(value), spec.unit);
  const ImGuiSliderFlags flags = ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat |
                                 (spec.logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
  return ImGui::SliderScalar("##value", ImGuiDataType_Double, &value, &spec.least, &spec.most, format.c_str(),
                             flags);
}

void draw_control(const ParamSpec& spec, Params& params) {
  ImGui::PushID(spec.name);
  label(spec.name);
  const bool hovered = ImGui::IsItemHovered();
  double value = spec.get(params);
  if (spec.kind() == ParamKind::kSwitch) {
    if (bool on = value != 0; ImGui::Checkbox("##value", &on)) spec.set(params, on ? 1 : 0);
  } else if (spec.kind() == ParamKind::kChoice) {
    int choice = round_to_int(value);
    if (ImGui::Combo("##value", &choice, spec.choices.data(), count_of(spec.choices)))
      spec.set(params, choice);
  } else if (draw_slider(spec, value)) {
    spec.set(params, value);
  }
  if (hovered && !ImGui::IsAnyItemActive()) {
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(kPanelWidth);
    ImGui::TextUnformatted(spec.help);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
  }
  ImGui::PopID();
}

void draw_groups(Params& params) {
  std::string_view group;
  int groups = 0;
  bool open = true;
  const Params shown = params;
  for (const ParamSpec& spec : param_table()) {
    if (!spec.group.applies(shown)) continue;
    if (std::exchange(group, spec.group.name) != spec.group.name)
      open = ++groups <= kOpenGroups || ImGui::CollapsingHeader(spec.group.name);
    if (open) draw_control(spec, params);
  }
}

/// A window of its own below the controls: a notice is never scrolled away, and never moves a slider.
void draw_status(const Status& status) {
  const std::string rate = status.paused ? "" : fmt::format(", {:.0f} states/s", status.states_per_second);
  ImGui::TextDisabled("%d particles, %.0f substeps%s", status.particles, status.substeps, rate.c_str());
  if (status.shedding || status.skipping) {
    warn(fmt::format("This machine cannot keep up, so it is shedding {}. Fewer particles would help.",
                     status.skipping ? "substeps and frames" : "substeps"));
  }
  for (const Limit& limit : status.limits) {
    warn((status.shedding ? "Meanwhile " + describe(limit) : advise(limit)) + ".");
  }
  if (status.frames_late) warn("The video cannot be decoded in time, so the picture lags.");
  if (status.no_sound_device) warn("No sound device: playing silently.");
}

}  // namespace

Panel::Panel() {
  for (const std::string& name : preset_names()) presets_.push_back({name, load_preset(name)});
}

void Panel::draw_presets(Params& params) const {
  const auto present = std::ranges::find(presets_, params, &Preset::params);
  label("preset");
  if (!ImGui::BeginCombo("##preset", present == presets_.end() ? "(custom)" : present->name.c_str())) return;
  for (const Preset& preset : presets_) {
    if (ImGui::Selectable(preset.name.c_str(), preset.params == params)) params = preset.params;
  }
  ImGui::EndCombo();
}

void Panel::draw(const Status& status, Params& params) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const auto begin = [&](const char* name, float top, float most_height) {
    ImGui::SetNextWindowPos({window.x, top}, ImGuiCond_Always, {1, 0});
    ImGui::SetNextWindowSizeConstraints({kPanelWidth, 0}, {kPanelWidth, std::max(most_height, 0.F)});
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
  };
  begin("controls", 0, window.y - kTimelineRoom - status_height_);
  draw_presets(params);
  draw_groups(params);
  const float controls_height = ImGui::GetWindowHeight();
  ImGui::End();

  if (ImGui::GetTime() >= status_due_) {
    status_ = status;
    status_due_ = ImGui::GetTime() + kStatusInterval;
  }
  begin("status", controls_height, window.y / 2);
  draw_status(status_);
  status_height_ = ImGui::GetWindowHeight();
  ImGui::End();
}

}  // namespace sandreel
