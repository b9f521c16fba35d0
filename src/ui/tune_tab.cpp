#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string_view>
#include <utility>

#include "draw/palettes.hpp"
#include "params/colours.hpp"
#include "params/slider_scale.hpp"
#include "support/numeric.hpp"
#include "ui/controller_controls.hpp"
#include "ui/experiments.hpp"
#include "ui/follow_menu.hpp"
#include "ui/number_field.hpp"
#include "ui/readable.hpp"
#include "ui/tabs.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

// These stand before the groups, in this order.
constexpr std::array<std::string_view, 9> kFirstControls{"palette",        "simulation",   "particles",
                                                         "hold",           "separation",   "alignment",
                                                         "flock_cohesion", "cruise_speed", "turn_rate"};
constexpr std::array<std::string_view, 4> kThreeSliders{"stiffness", "damping", "contact_damping",
                                                        "substeps"};
constexpr std::array<std::string_view, 3> kNextControls{"invert", "colours", "background"};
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
  align_right(em(kResetWidth - 0.2F));
  if (icon_button("reset", Icon::kReset, fmt::format("Back to the preset's {}", spec.format(preset)),
                  {em(kResetWidth - 0.2F), ImGui::GetItemRectSize().y})) {
    ParamValues values{{row_of(spec), 0.0}};
    add_companions(values);
    for (auto& [row, value] : values) value = value_of(param_table()[row], preset);
    ui.send(edit::Set{values});
  }
}

NumberField field_of(const ParamSpec& spec, const UiContext& ui) {
  NumberField field{with_spaces(spec.name), help_of(spec), spec.get(ui.params), em(kResetWidth)};
  if (ui.document.finds_count() && spec.name == std::string_view("particles")) {
    field.name += " (auto)";
    field.help += "\nAs many as this machine can play, until you change anything.";
  }
  if (const auto follow = ui.params.follows.find(row_of(spec)); follow != ui.params.follows.end()) {
    field.source = name_of(follow->second.from);
    field.played = spec.get(ui.status.played);
  }
  const Limits& limits = ui.status.figures.limits;
  if (const auto limit = std::ranges::find(limits, spec.name, &Limit::name); limit != limits.end())
    field.limit = *limit;
  return field;
}

void draw_slider(const ParamSpec& spec, const NumberField& field, const UiContext& ui) {
  const auto mark = [&](double value, float beyond) {
    mark_limit(to_float(SliderScale(spec).fraction_of(value)), beyond, number_slider_size(field.spare));
  };
  if (spec.name == std::string_view("stiffness")) mark(ui.status.figures.stiffness_limit, 1);
  if (spec.name == std::string_view("substeps")) mark(ui.status.figures.substeps_needed, 0);
  if (const std::optional<double> dragged = number_slider(spec, field.value, field.spare))
    ui.set(spec, *dragged);
  draw_follow(spec, ui);
}

/// For a line that has no gap below it.
void draw_close_reset(const ParamSpec& spec, const UiContext& ui) {
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  draw_reset(spec, ui);
  ImGui::PopStyleVar();
}

void draw_number(const ParamSpec& spec, const UiContext& ui) {
  const NumberField field = field_of(spec, ui);
  if (const std::optional<double> typed = number_field(spec, field, ui)) ui.set(spec, *typed);
  draw_close_reset(spec, ui);
  draw_slider(spec, field, ui);
}

/// In a column, with its value below.
void draw_damping(const ParamSpec& spec, const char* name, float value_width, const UiContext& ui) {
  const NumberField field = field_of(spec, ui);
  const auto close_gap = [] {
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
  };
  ImGui::PushID(spec.name);
  ImGui::TextUnformatted(name);
  tooltip(field.help);
  draw_reset(spec, ui);
  close_gap();
  draw_slider(spec, field, ui);
  close_gap();
  if (const std::optional<double> typed = number_value(spec, field, value_width, ui)) ui.set(spec, *typed);
  ImGui::PopID();
}

void draw_control(const ParamSpec& spec, const UiContext& ui) {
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

void draw_three_sliders(const UiContext& ui, Loupe& loupe) {
  ImGui::BeginGroup();
  draw_control(find_param("stiffness"), ui);
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {0, 0});
  if (ImGui::BeginTable("dampings", 2, ImGuiTableFlags_SizingStretchProp | ImGuiTableFlags_NoClip)) {
    ImGui::TableSetupColumn("air", ImGuiTableColumnFlags_WidthStretch, 0.44F);
    ImGui::TableSetupColumn("contact", ImGuiTableColumnFlags_WidthStretch, 0.56F);
    ImGui::TableNextColumn();
    draw_damping(find_param("damping"), "air damping", em(5), ui);
    ImGui::TableNextColumn();
    draw_damping(find_param("contact_damping"), "contact damping", em(3), ui);
    draw_bounce(ui);
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
  draw_control(find_param("substeps"), ui);
  ImGui::EndGroup();
  if (ImGui::IsItemActive() || ImGui::IsItemDeactivated()) loupe.touch();
  draw_effects(ui, loupe);
}

}  // namespace

void draw_tune_tab(const UiContext& ui, PresetPicker& presets, Loupe& loupe) {
  const auto draw_each = [&](std::span<const std::string_view> names) {
    for (const std::string_view name : names) {
      if (const ParamSpec& spec = find_param(name); spec.group.applies(ui.params)) draw_control(spec, ui);
    }
  };
  presets.draw_featured(ui);
  draw_each(kFirstControls);
  if (ui.params.simulation == SimulationKind::kSand) draw_three_sliders(ui, loupe);
  draw_experiments(ui);
  draw_each(kNextControls);
  ImGui::Spacing();
  std::string_view group;
  bool open = false;
  for (const ParamSpec& spec : param_table()) {
    const auto among = [&](const auto& names) { return std::ranges::count(names, spec.name) > 0; };
    if (!spec.group.applies(ui.params) || among(kFirstControls) || among(kThreeSliders) ||
        among(kNextControls))
      continue;
    if (std::exchange(group, spec.group.name) != spec.group.name)
      open = ImGui::CollapsingHeader(spec.group.name);
    if (open) draw_control(spec, ui);
  }
  draw_following(ui, [&](const ParamSpec& spec) { draw_control(spec, ui); });
  draw_controllers(ui);
}

}  // namespace sandreel
