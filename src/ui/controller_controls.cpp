#include "ui/controller_controls.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <cfloat>
#include <optional>

#include "control/controllers.hpp"
#include "ui/readable.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

void draw_device_choice(const UiContext& ui) {
  const Controllers& controllers = *ui.status.controllers;
  const std::string& wanted = controllers.wanted_device();
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ImGui::BeginCombo("##device", wanted.empty() ? "Pick a MIDI device" : wanted.c_str())) {
    if (ImGui::IsWindowAppearing()) ui.send(ControllerAction::kListDevices);
    const ImU32 ink = ImGui::GetColorU32(ImGuiCol_Text);
    int id = 0;
    if (row(id++, "None", ink, wanted.empty())) ui.send(ControllerAction::kPickDevice, "");
    for (const std::string& name : controllers.devices().present) {
      if (row(id++, name, ink, name == wanted)) ui.send(ControllerAction::kPickDevice, name);
      tooltip(name);
    }
    if (controllers.devices().present.empty()) wrapped_text("No device was found.", ImGuiCol_TextDisabled);
    ImGui::EndCombo();
  }
  if (!wanted.empty() && controllers.devices().connected != wanted)
    coloured_text("It is not connected.", kWarning);
}

void draw_learning(const std::string& target, const char* name, const char* prompt, const UiContext& ui) {
  const Controllers& controllers = *ui.status.controllers;
  if (controllers.devices().connected.empty()) draw_device_choice(ui);
  const std::optional<std::string> control = controllers.midi_map().control_of(target);
  const bool waiting = controllers.midi_map().learning() == target;
  const float width = button_width(control ? 2 : 1);
  ImGui::BeginDisabled(controllers.devices().connected.empty());
  if (toggle(fmt::format("{}###learn", waiting ? prompt : name).c_str(),
             "Tie a MIDI control to this. It is remembered, for every show", waiting, width))
    ui.send(ControllerAction::kLearn, waiting ? "" : target);
  ImGui::EndDisabled();
  if (!control) return;
  ImGui::SameLine();
  if (button("Forget", "Untie that control", true, width)) ui.send(ControllerAction::kForget, target);
  coloured_text("Tied to " + *control, kCool);
}

void draw_ties(const UiContext& ui) {
  for (const auto& [control, target] : ui.status.controllers->midi_map().ties()) {
    ImGui::PushID(control.c_str());
    if (ImGui::SmallButton("Forget")) ui.send(ControllerAction::kForget, target);
    ImGui::SameLine();
    wrapped_text(fmt::format("{}: {}", with_spaces(target), control));
    ImGui::PopID();
  }
}

}  // namespace

void draw_controllers(const UiContext& ui) {
  const Controllers& controllers = *ui.status.controllers;
  const Dropped& dropped = controllers.dropped();
  const std::string count = with_thousands(static_cast<double>(dropped.count));
  if (!ImGui::CollapsingHeader(dropped.count == 0
                                   ? "MIDI and OSC###controllers"
                                   : fmt::format("MIDI and OSC ({} dropped)###controllers", count).c_str()))
    return;
  draw_device_choice(ui);
  if (const std::optional<MidiMessage>& last = controllers.last_midi())
    wrapped_text("Last heard: " + last->control_name(), ImGuiCol_TextDisabled);
  if (controllers.midi_map().ties().empty())
    wrapped_text("Right-click a slider to tie a knob to it, or a preset for a pad.", ImGuiCol_TextDisabled);
  draw_ties(ui);
  ImGui::Spacing();
  const std::optional<Endpoint>& osc = controllers.osc_endpoint();
  wrapped_text(osc ? "Listening for OSC on " + osc->name() : "OSC is off. Start with --osc 9000 to use it.",
               ImGuiCol_TextDisabled);
  if (dropped.count > 0)
    coloured_text(fmt::format("Dropped: {}. The last: {}", count, dropped.cause), kWarning);
}

void draw_knob_learning(const ParamSpec& spec, const UiContext& ui) {
  draw_learning(knob_target(spec), "Learn a knob", "Turn a knob now", ui);
}

void offer_pad_learning(const std::string& preset, const UiContext& ui) {
  ImGui::PushID(preset.c_str());
  if (begin_menu_of_item("pad", ImGui::IsItemHovered())) {
    coloured_text(preset, kAccent);
    draw_learning(pad_target(preset), "Learn a pad", "Strike a pad now", ui);
    ImGui::EndPopup();
  }
  ImGui::PopID();
}

void end_unseen_learning(const UiContext& ui) {
  if (!ui.status.controllers->midi_map().learning().empty() &&
      !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
    ui.send(ControllerAction::kLearn, "");
}

}  // namespace sandreel
