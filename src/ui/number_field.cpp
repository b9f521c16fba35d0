#include "ui/number_field.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <variant>

#include "params/slider_scale.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"
#include "ui/readable.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

std::optional<double> draw_entry(const ParamSpec& spec, double shown, const UiContext& ui) {
  TypedNumber& typed = ui.settings.typed;
  if (std::exchange(typed.wants_focus, false)) ImGui::SetKeyboardFocusHere();
  const bool entered = text_field("##typed", typed.text);
  if (!entered && !ImGui::IsItemDeactivated()) return std::nullopt;
  typed.field = 0;
  if (typed.text == readable_value(spec, shown)) return std::nullopt;
  try {
    return std::get<double>(parse_value(spec, plain_value(spec, shown, typed.text)));
  } catch (const UsageError& problem) {
    ui.send(ViewerAction::kShowError, problem.what());
    return std::nullopt;
  }
}

/// `align` is 0 for the left of its `width`, and 1 for the right.
void draw_value(const ParamSpec& spec, const NumberField& field, float width, float align,
                const UiContext& ui) {
  const std::string set = readable_value(spec, field.value);
  std::string shown = readable_value(spec, field.played.value_or(field.value));
  ImVec4 colour = field.played ? ImColor(kCool).Value : ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled);
  std::string help = "Click to type a value";
  if (const std::optional<Limit>& limit = field.limit) {
    shown = readable_value(spec, limit->value < 100 ? limit->value : std::round(limit->value)) + " in use";
    colour = ImColor(kWarning);
    help = fmt::format("It is set to {}, but {}.\n{}", set, advise(*limit), help);
  }
  const float spill = align * std::max(ImGui::CalcTextSize(shown.c_str()).x + em(0.6F) - width, 0.F);
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() - spill);
  ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, {align, 0});
  ImGui::PushStyleColor(ImGuiCol_Button, 0);
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  if (ImGui::Button((shown + "###value").c_str(), {width + spill, 0}))
    ui.settings.typed = {ImGui::GetID("##typed"), set, true};
  ImGui::PopStyleColor(2);
  ImGui::PopStyleVar();
  tooltip(help);
}

std::optional<double> value_or_entry(const ParamSpec& spec, const NumberField& field, float width,
                                     float align, const UiContext& ui) {
  if (ui.settings.typed.field == ImGui::GetID("##typed")) {
    ImGui::SetNextItemWidth(width);
    return draw_entry(spec, field.value, ui);
  }
  draw_value(spec, field, width, align, ui);
  return std::nullopt;
}

}  // namespace

std::optional<double> number_field(const ParamSpec& spec, const NumberField& field, const UiContext& ui) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.3F), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  label(field.name, field.help, field.spare);
  if (!field.limit)
    ImGui::GetWindowDrawList()->AddText({ImGui::GetItemRectMax().x + em(0.5F), ImGui::GetItemRectMin().y},
                                        ImGui::GetColorU32(kCool), field.source.c_str());
  const std::optional<double> given =
      value_or_entry(spec, field, ImGui::GetContentRegionAvail().x - field.spare, 1, ui);
  ImGui::PopStyleVar(2);
  return given;
}

std::optional<double> number_value(const ParamSpec& spec, const NumberField& field, float width,
                                   const UiContext& ui) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
  const std::optional<double> given = value_or_entry(spec, field, width, 0, ui);
  ImGui::PopStyleVar();
  return given;
}

ImVec2 number_slider_size(float spare) {
  return {ImGui::GetContentRegionAvail().x - spare, std::round(em(0.95F))};
}

std::optional<double> number_slider(const ParamSpec& spec, double value, float spare) {
  const SliderScale scale(spec);
  const std::optional<float> fraction =
      slider("slider", to_float(scale.fraction_of(value)), number_slider_size(spare));
  return fraction ? std::optional(scale.tidy_value_at(*fraction)) : std::nullopt;
}

}  // namespace sandreel
