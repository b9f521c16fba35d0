#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <utility>

#include "draw/palettes.hpp"
#include "params/colours.hpp"
#include "params/slider_scale.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"
#include "ui/controller_controls.hpp"
#include "ui/follow_menu.hpp"
#include "ui/readable.hpp"
#include "ui/tabs.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

constexpr std::array<std::string_view, 15> kFirstControls{
    "palette",      "simulation", "particles",  "hold",      "stiffness",
    "damping",      "substeps",   "separation", "alignment", "flock_cohesion",
    "cruise_speed", "turn_rate",  "invert",     "colours",   "background"};
constexpr float kResetWidth = 1.5F;  // lines

std::string help_of(const ParamSpec& spec) {
  return fmt::format("{}\n{}: {} {}\nRight-click to make it follow the sound, or a knob.", spec.help,
                     spec.name, spec.range(), spec.unit);
}

/// The ground, and on it the grains' colours from the darkest to the palest.
void draw_swatch(const Look& look, ImVec2 low, ImVec2 high) {
  const auto ink = [](glm::vec3 colour) { return ImGui::GetColorU32({colour.r, colour.g, colour.b, 1}); };
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(low, high, ink(unpack(ground_of(look))));
  const Shades shades = shades_of(look);
  const float margin = std::round(em(0.2F));
  constexpr int kPatches = 5;
  const float width = (high.x - low.x - 2 * margin) / kPatches;
  for (int k = 0; k < kPatches; ++k) {
    canvas.AddRectFilled({low.x + margin + width * to_float(k), low.y + margin},
                         {low.x + margin + width * to_float(k + 1), high.y - margin},
                         ink(shades[k * (kShades - 1) / (kPatches - 1)]));
  }
}

void draw_palettes(const ParamSpec& spec, const UiContext& ui) {
  const Params& params = ui.params;
  const float width =
      std::max((ImGui::GetContentRegionAvail().x + em(0.2F)) / to_float(spec.choices.size()) - em(0.2F), 1.F);
  for (const char* name : spec.choices) {
    Params chosen = params;
    set_param(chosen, spec.name, name);
    if (name != spec.choices.front()) ImGui::SameLine(0, em(0.2F));
    const bool clicked = ImGui::InvisibleButton(name, {width, std::round(em(1.7F))});
    draw_swatch(chosen, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    const bool current = chosen.palette == params.palette && params.colours.empty();
    ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                        ImGui::GetColorU32(current ? ImGuiCol_CheckMark : ImGuiCol_Border), 0,
                                        0, current ? em(0.13F) : 1);
    tooltip(fmt::format("The palette {}", name));
    if (clicked) ui.set(spec, spec.get(chosen));
  }
  ImGui::Spacing();
}

void draw_key(const ParamSpec& spec, const UiContext& ui) {
  constexpr std::array kNames{"auto", "none", "colour"};
  constexpr double kUsualGreen = 0x00B140;
  constexpr std::array kKeys{static_cast<double>(KeyColour::kAuto), static_cast<double>(KeyColour::kNone),
                             kUsualGreen};
  const bool coloured = ui.params.key > KeyColour::kNone;
  int choice = coloured ? 2 : (ui.params.key == KeyColour::kNone ? 1 : 0);
  label(spec.name, spec.help, em(coloured ? kResetWidth + 2 : kResetWidth));
  if (ImGui::Combo("##value", &choice, kNames.data(), count_of(kNames))) ui.set(spec, kKeys.at(choice));
  if (!coloured) return;
  ImGui::SameLine();
  ColourList picked;
  edit_colours(picked, {static_cast<std::uint32_t>(ui.params.key)}, 1, em(kResetWidth));
  if (!picked.empty()) ui.set(spec, static_cast<double>(picked.front()));
}

void draw_reset(const ParamSpec& spec, const UiContext& ui) {
  const Params& preset = ui.preset_params;
  if (spec.same(ui.params, preset)) return;
  ImGui::SameLine(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - em(kResetWidth) + em(0.2F));
  if (icon_button("reset", Icon::kReset, fmt::format("Back to the preset's {}", spec.format(preset)),
                  {em(kResetWidth - 0.2F), ImGui::GetItemRectSize().y})) {
    ParamValues values{{row_of(spec), 0.0}};
    add_companions(values);
    for (auto& [row, value] : values) value = value_of(param_table()[row], preset);
    ui.send(edit::Set{values});
  }
}

}  // namespace

void TuneTab::draw_entry(const ParamSpec& spec, const UiContext& ui) {
  const bool focusing = std::exchange(focus_, false);
  if (focusing) ImGui::SetKeyboardFocusHere();
  const bool entered = text_field("##typed", typed_);
  if (!entered && !ImGui::IsItemDeactivated()) return;
  typing_ = nullptr;
  const double shown = spec.get(ui.params);
  if (typed_ == readable_value(spec, shown)) return;
  try {
    ui.set(spec, parse_value(spec, plain_value(spec, shown, typed_)));
  } catch (const UsageError& problem) {
    ui.send(ViewerAction::kShowError, problem.what());
  }
}

void TuneTab::draw_number(const ParamSpec& spec, const UiContext& ui) {
  const Params& params = ui.params;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.3F), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  if (ui.document.finds_count() && spec.name == std::string_view("particles")) {
    label("particles (auto)",
          help_of(spec) + "\nAs many as this machine can play, until you change anything.", em(kResetWidth));
  } else {
    label(with_spaces(spec.name), help_of(spec), em(kResetWidth));
  }
  if (typing_ == &spec) {
    draw_entry(spec, ui);
  } else {
    const std::string shown = readable_value(spec, spec.get(params));
    ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, {1, 0});
    ImGui::PushStyleColor(ImGuiCol_Button, 0);
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
    if (ImGui::Button((shown + "###value").c_str(), {-em(kResetWidth), 0})) {
      typing_ = &spec;
      typed_ = shown;
      focus_ = true;
    }
    ImGui::PopStyleColor(2);
    ImGui::PopStyleVar();
    tooltip("Click to type a value");
  }
  draw_reset(spec, ui);
  ImGui::PopStyleVar(2);

  const SliderScale scale(spec);
  const ImVec2 size(ImGui::GetContentRegionAvail().x - em(kResetWidth), std::round(em(0.95F)));
  if (const std::optional<float> fraction =
          slider("slider", to_float(scale.fraction_of(spec.get(params))), size))
    ui.set(spec, scale.tidy_value_at(*fraction));
  draw_follow(spec, ui);
}

void TuneTab::draw_control(const ParamSpec& spec, const UiContext& ui) {
  ImGui::PushID(spec.name);
  if (spec.is_number()) {
    draw_number(spec, ui);
  } else if (spec.name == std::string_view("palette")) {
    draw_palettes(spec, ui);
  } else if (spec.kind() == ParamKind::kKey) {
    draw_key(spec, ui);
    draw_reset(spec, ui);
  } else if (spec.kind() == ParamKind::kColours) {
    label(spec.name, spec.help, em(kResetWidth));
    ColourList own = std::get<ColourList>(value_of(spec, ui.params));
    edit_colours(own, spec.max == 1 ? ColourList{ground_of(ui.params)} : stops_of(ui.params),
                 round_to_int(spec.max), em(kResetWidth));
    if (ParamValue(own) != value_of(spec, ui.params)) ui.set(spec, own);
    draw_reset(spec, ui);
  } else {
    label(with_spaces(spec.name), spec.help, em(kResetWidth));
    int value = round_to_int(spec.get(ui.params));
    if (spec.kind() == ParamKind::kChoice) {
      ImGui::Combo("##value", &value, spec.choices.data(), count_of(spec.choices), count_of(spec.choices));
    } else if (bool on = value != 0; ImGui::Checkbox("##value", &on)) {
      value = on ? 1 : 0;
    }
    if (value != spec.get(ui.params)) ui.set(spec, static_cast<double>(value));
    draw_reset(spec, ui);
  }
  ImGui::PopID();
}

void TuneTab::draw(const UiContext& ui, PresetPicker& presets) {
  presets.draw_featured(ui);
  for (const std::string_view name : kFirstControls) {
    const ParamSpec& spec = *std::ranges::find(param_table(), name, &ParamSpec::name);
    if (spec.group.applies(ui.params)) draw_control(spec, ui);
  }
  ImGui::Spacing();
  std::string_view group;
  bool open = false;
  for (const ParamSpec& spec : param_table()) {
    if (!spec.group.applies(ui.params) || std::ranges::count(kFirstControls, spec.name) > 0) continue;
    if (std::exchange(group, spec.group.name) != spec.group.name)
      open = ImGui::CollapsingHeader(spec.group.name);
    if (open) draw_control(spec, ui);
  }
  draw_following(ui, [&](const ParamSpec& spec) { draw_control(spec, ui); });
  draw_controllers(ui);
}

}  // namespace sandreel
