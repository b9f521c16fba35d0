#include "ui/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/numeric.hpp"
#include "support/text.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

// In lines of text.
constexpr float kRightHandWidth = 23;
constexpr float kLeastWidthForAll = 42;

void draw_marks(const PlayControls& controls, double duration) {
  if (!controls.mark_a) return;
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const auto across = [&](double time) {
    return std::round(mix(low.x + em(0.4F), high.x - em(0.4F), to_float(std::min(time / duration, 1.0))));
  };
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float left = across(*controls.mark_a);
  const float right = across(controls.mark_b.value_or(*controls.mark_a));
  const ImU32 ink = ImGui::GetColorU32(kCool);
  for (const float x : {left, right}) canvas.AddRectFilled({x - 1, low.y}, {x + 1, high.y}, ink);
  canvas.AddRectFilled({left, high.y - 2}, {right, high.y}, ink);
}

void draw_track(const Form& form, float width) {
  const std::optional<double> duration = form.status.source.duration;
  const ImVec2 size(width, ImGui::GetFrameHeight());
  if (!duration || !form.status.source.seekable) return ImGui::Dummy(size);
  if (const std::optional<float> share =
          track("place", to_float(form.status.transport.time / *duration), size))
    form.send(PlayAction::kSeekTo, *share * *duration);
  draw_marks(form.status.transport.controls, *duration);
  if (ImGui::IsItemHovered() || ImGui::IsItemActive())
    ImGui::SetTooltip("%s", format_time(pointed_share() * *duration).c_str());
}

void draw_speed(const Form& form) {
  const double present = form.status.transport.controls.speed;
  ImGui::SetNextItemWidth(em(3.6F));
  if (!ImGui::BeginCombo("##speed", fmt::format("{:.3g}×", present).c_str(), ImGuiComboFlags_NoArrowButton))
    return tip("Speed ([ and ])");
  for (const double speed : {kSlowestSpeed, 0.5, 0.75, 1.0, 1.5, 2.0, kFastestSpeed}) {
    if (ImGui::Selectable(fmt::format("{}×", speed).c_str(), speed == present))
      form.send(ControlAction::kSetSpeed, speed);
  }
  ImGui::EndCombo();
}

void draw_right_hand(const Form& form) {
  const PlayControls& controls = form.status.transport.controls;
  const float height = ImGui::GetFrameHeight();
  if (icon_button("mute", controls.muted ? Icon::kMuted : Icon::kSound, "Mute (m)", {height, height}))
    form.send(ControlAction::kToggleMute);
  ImGui::SameLine();
  if (const std::optional<float> share =
          track("volume", to_float(controls.volume) / kLoudest, {em(4.5F), height}))
    form.send(ControlAction::kSetVolume, *share * kLoudest);
  tip(fmt::format("Volume {} (9 and 0)", controls.volume));
  ImGui::SameLine(0, em(0.8F));
  draw_speed(form);
  ImGui::SameLine();
  if (toggle("Loop", "Start again at the end (Shift+L)", controls.loop, em(3.6F)))
    form.send(ControlAction::kToggleLoop);
  ImGui::SameLine();
  if (button("Open", "Open a video or a preset (o), or drop one on the window", true, em(3.6F)))
    form.send(GuiAction::kChooseFile);
  ImGui::SameLine();
  if (button("?", "The keys and the mouse", true, share_of_line(1))) form.send(GuiAction::kToggleHelp);
}

}  // namespace

void draw_timeline(const Form& form, ImVec2 place, ImVec2 size) {
  const Status& status = form.status;
  begin_pane("timeline", place, size, {},
             ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse |
                 ImGuiWindowFlags_NoBringToFrontOnFocus);
  const float height = ImGui::GetFrameHeight();
  if (icon_button("play", status.transport.controls.paused ? Icon::kPlay : Icon::kPause,
                  "Pause or play (Space)", {height, height}))
    form.send(ControlAction::kTogglePause);
  ImGui::SameLine();
  const std::string total = status.source.duration ? " / " + format_time(*status.source.duration) : "";
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted((format_time(status.transport.time) + total).c_str());
  ImGui::SameLine(0, em(0.8F));
  const bool roomy = size.x > em(kLeastWidthForAll);
  draw_track(form, ImGui::GetContentRegionAvail().x - (roomy ? em(kRightHandWidth) : 0));
  if (roomy) {
    ImGui::SameLine(0, em(0.8F));
    draw_right_hand(form);
  }
  ImGui::End();
}

}  // namespace sandreel
