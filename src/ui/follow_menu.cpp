#include "ui/follow_menu.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "control/controllers.hpp"
#include "params/slider_scale.hpp"
#include "support/numeric.hpp"
#include "ui/controller_controls.hpp"
#include "ui/number_field.hpp"
#include "ui/readable.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

/// With the range that it has at the playhead.
std::optional<Follow> follow_of(const ParamSpec& spec, const UiContext& ui) {
  const auto found = ui.params.follows.find(row_of(spec));
  if (found == ui.params.follows.end()) return std::nullopt;
  const double own = spec.get(ui.params);
  const auto end = [&](double amount) {
    return spec.nearest(value_in_range(spec, found->second, own, amount));
  };
  return Follow{found->second.from, {end(0), end(1)}, own};
}

/// A knob gets the whole slider. A signal gets enough to be seen at once, towards the side that has room.
Follow first_follow(const ParamSpec& spec, FollowSource from, double own) {
  if (std::holds_alternative<Knob>(from)) return {from, {spec.min, spec.max}};
  const SliderScale scale(spec);
  const double start = scale.fraction_of(own);
  double swing = spec.logarithmic ? 0.15 : 0.4;
  if (spec.name == std::string_view("particles")) swing = 0.04;  // 1.6 times as many
  if (spec.group.name == std::string_view("Camera")) swing = 0.02;
  return {from, {own, scale.tidy_value_at(start + swing <= 1 ? start + swing : start - swing)}, own};
}

void draw_sources(const ParamSpec& spec, const std::optional<Follow>& follow, const UiContext& ui) {
  constexpr std::array kHelp{"How loud the sound is", "Kick drums and bass lines",
                             "Voices and most instruments", "Cymbals and hiss",
                             "It jumps at each beat, and falls back"};
  constexpr int kInARow = 3;
  const float width = button_width(kInARow);
  const auto offer = [&](const char* name, const char* help, FollowSource from, bool chosen) {
    if (!toggle(name, help, chosen, width) || chosen) return;
    Follow next = first_follow(spec, from, spec.get(ui.params));
    if (follow && follow->from.index() == from.index()) next.range = follow->range;
    ui.send(edit::SetFollow{row_of(spec), next});
  };
  for (int index = 0; index < count_of(kSignalNames); ++index) {
    const FollowSource from = static_cast<Signal>(index);
    offer(kSignalNames.at(index), kHelp.at(index), from, follow && follow->from == from);
    if ((index + 1) % kInARow > 0) ImGui::SameLine();
  }
  const std::optional<MidiMessage>& last = ui.status.controllers->last_midi();
  offer("MIDI cc", "A knob by its number, with a range of its own, in this show only",
        Knob{last && last->kind == MidiMessage::Kind::kControlChange ? last->number : 1},
        follow && std::holds_alternative<Knob>(follow->from));
}

void draw_range(const ParamSpec& spec, const Follow& shown, const UiContext& ui) {
  Follow follow = shown;
  auto* knob = std::get_if<Knob>(&follow.from);
  if (knob != nullptr) {
    label("cc number", "On any channel. It starts as that of the knob that was last turned.");
    ImGui::InputInt("##number", &knob->number);
    knob->number = std::clamp(knob->number, 0, kMidiMax);
  }
  const std::array names =
      knob != nullptr ? std::array{"turned down", "turned up"} : std::array{"in silence", "at the most"};
  for (std::size_t end = 0; end < names.size(); ++end) {
    ImGui::PushID(names.at(end));
    double& value = follow.range.at(end);
    value = number_field(spec, {names.at(end), "Where the range begins or ends.", value}, ui).value_or(value);
    value = number_slider(spec, value).value_or(value);
    ImGui::PopID();
  }
  if (follow != shown) ui.send(edit::SetFollow{row_of(spec), follow});
  if (follows_slowly(spec) && knob == nullptr)
    wrapped_text("This resizes every grain, so it follows slowly.", ImGuiCol_TextDisabled);
  if (button("Stop following", "It keeps the value of its slider", true, button_width(1))) {
    ui.send(edit::SetFollow{row_of(spec)});
    ImGui::CloseCurrentPopup();
  }
}

void mark_follow(const ParamSpec& spec, const Follow& follow, const UiContext& ui) {
  const SliderScale scale(spec);
  const auto place = [&](double value) { return slider_point(to_float(scale.fraction_of(value))); };
  const auto [least, most] = std::minmax(follow.range[0], follow.range[1]);
  const float reach = std::round(em(0.25F));
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled({place(least).x, place(least).y - reach}, {place(most).x, place(most).y + reach},
                       ImGui::GetColorU32((kCool & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 80)), em(0.15F));
  if (std::holds_alternative<Signal>(follow.from))
    canvas.AddCircleFilled(place(spec.get(ui.status.played)), reach, ImGui::GetColorU32(kCool));
}

}  // namespace

void draw_follow(const ParamSpec& spec, const UiContext& ui) {
  const std::optional<Follow> follow = follow_of(spec, ui);
  if (follow) mark_follow(spec, *follow, ui);
  const ImVec2 with_name(ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y - em());
  if (!begin_menu_of_item("follow", ImGui::IsWindowHovered() &&
                                        ImGui::IsMouseHoveringRect(with_name, ImGui::GetItemRectMax())))
    return;
  coloured_text(with_spaces(spec.name) + " follows", kAccent);
  draw_sources(spec, follow, ui);
  ImGui::BeginDisabled(!follow);  // and not left out, or a choice would move the buttons
  draw_range(spec, follow.value_or(first_follow(spec, Signal::kLevel, spec.get(ui.params))), ui);
  ImGui::EndDisabled();
  ImGui::Separator();
  draw_knob_learning(spec, ui);
  ImGui::EndPopup();
}

void draw_following(const UiContext& ui, const std::function<void(const ParamSpec&)>& draw_control) {
  if (!ImGui::CollapsingHeader("Following")) return;
  if (ui.params.follows.empty())
    wrapped_text("Right-click any slider to make it follow the sound.", ImGuiCol_TextDisabled);
  ImGui::PushID("followed");
  for (const auto& [row, follow] : ui.params.follows) draw_control(param_table()[row]);
  ImGui::PopID();
}

}  // namespace sandreel
