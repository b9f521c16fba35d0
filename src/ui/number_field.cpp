#include "ui/number_field.hpp"

#include <imgui.h>

#include <cfloat>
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

void draw_value(const ParamSpec& spec, const NumberField& field, const UiContext& ui) {
  ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, {1, 0});
  ImGui::PushStyleColor(ImGuiCol_Button, 0);
  ImGui::PushStyleColor(
      ImGuiCol_Text, field.played ? ImColor(kCool).Value : ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  const std::string shown = readable_value(spec, field.played.value_or(field.value));
  if (ImGui::Button((shown + "###value").c_str(), {-field.spare - FLT_MIN, 0}))
    ui.settings.typed = {ImGui::GetID("##typed"), readable_value(spec, field.value), true};
  ImGui::PopStyleColor(2);
  ImGui::PopStyleVar();
  tooltip("Click to type a value");
}

}  // namespace

std::optional<double> number_field(const ParamSpec& spec, const NumberField& field, const UiContext& ui) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.3F), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  label(field.name, field.help, field.spare);
  std::optional<double> given;
  if (ui.settings.typed.field == ImGui::GetID("##typed")) {
    given = draw_entry(spec, field.value, ui);
  } else {
    const ImVec2 after_name(ImGui::GetItemRectMax().x + em(0.5F), ImGui::GetItemRectMin().y);
    draw_value(spec, field, ui);
    ImGui::GetWindowDrawList()->AddText(after_name, ImGui::GetColorU32(kCool), field.source.c_str());
  }
  ImGui::PopStyleVar(2);
  return given;
}

std::optional<double> number_slider(const ParamSpec& spec, double value, float spare) {
  const SliderScale scale(spec);
  const ImVec2 size(ImGui::GetContentRegionAvail().x - spare, std::round(em(0.95F)));
  const std::optional<float> fraction = slider("slider", to_float(scale.fraction_of(value)), size);
  return fraction ? std::optional(scale.tidy_value_at(*fraction)) : std::nullopt;
}

}  // namespace sandreel
