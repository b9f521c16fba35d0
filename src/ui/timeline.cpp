#include "ui/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/numeric.hpp"
#include "support/text.hpp"
#include "ui/time_axis.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

// In lines of text.
constexpr float kRightSideWidth = 23;
constexpr float kMinWidthForAll = 42;

void draw_marks(const PlayControls& controls, const TimeAxis& axis, float top, float bottom) {
  if (!controls.mark_a) return;
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float left = axis.place_of(std::min(*controls.mark_a, axis.end()));
  const float right = axis.place_of(std::min(controls.mark_b.value_or(*controls.mark_a), axis.end()));
  const ImU32 ink = ImGui::GetColorU32(kCool);
  for (const float x : {left, right}) canvas.AddRectFilled({x - 1, top}, {x + 1, bottom}, ink);
  canvas.AddRectFilled({left, bottom - 2}, {right, bottom}, ink);
}

void draw_speed(const UiContext& ui) {
  const double current = ui.status.transport.controls.speed;
  ImGui::SetNextItemWidth(em(3.6F));
  if (!ImGui::BeginCombo("##speed", fmt::format("{:.3g}×", current).c_str(), ImGuiComboFlags_NoArrowButton))
    return tooltip("Speed ([ and ])");
  for (const double speed : {kSlowestSpeed, 0.5, 0.75, 1.0, 1.5, 2.0, kFastestSpeed}) {
    if (ImGui::Selectable(fmt::format("{}×", speed).c_str(), speed == current))
      ui.send(ControlAction::kSetSpeed, speed);
  }
  ImGui::EndCombo();
}

void draw_list_place(const UiContext& ui) {
  const float height = ImGui::GetFrameHeight();
  if (icon_button("previous", Icon::kPrevious, "The previous file (<)", {height, height}))
    ui.send(FileAction::kSkip, -1);
  ImGui::SameLine(0, 0);
  ImGui::AlignTextToFramePadding();
  ImGui::Text("%d of %d", ui.document.source().index + 1, count_of(ui.document.source().names));
  tooltip(ui.status.source.name);
  ImGui::SameLine(0, 0);
  if (icon_button("next", Icon::kNext, "The next file (>)", {height, height})) ui.send(FileAction::kSkip, 1);
  ImGui::SameLine();
}

std::string time_text(const Status& status) {
  if (status.blank) return "";
  const std::string time =
      status.source.stream ? format_time(status.transport.time) : format_moment(status.transport.time);
  if (status.source.stream)
    return time + (status.transport.ended ? ", ended" : status.transport.live ? ", live" : ", a stream");
  return status.source.duration ? time + " / " + format_time(*status.source.duration) : time;
}

void draw_right_side(const UiContext& ui, const std::function<void()>& draw_open) {
  const PlayControls& controls = ui.status.transport.controls;
  const float height = ImGui::GetFrameHeight();
  if (icon_button("mute", controls.muted ? Icon::kMuted : Icon::kSound, "Mute (m)", {height, height}))
    ui.send(ControlAction::kToggleMute);
  ImGui::SameLine();
  if (const std::optional<float> fraction =
          slider("volume", to_float(controls.volume) / kMaxVolume, {em(4.5F), height}))
    ui.send(ControlAction::kSetVolume, *fraction * kMaxVolume);
  tooltip(fmt::format("Volume {} (9 and 0)", controls.volume));
  ImGui::SameLine(0, em(0.8F));
  const bool stream = ui.status.source.stream;
  stream ? ImGui::Dummy({em(3.6F), height}) : draw_speed(ui);
  ImGui::SameLine();
  if (stream && !ui.document.source().choices.in_list) {
    ImGui::Dummy({em(3.6F), height});
  } else if (toggle("Loop", "Start again at the end (Shift+L)", controls.loop, em(3.6F))) {
    ui.send(ControlAction::kToggleLoop);
  }
  ImGui::SameLine();
  draw_open();
  ImGui::SameLine();
  if (button("?", "The keys and the mouse", true, button_width(1))) ui.send(GuiAction::kToggleHelp);
}

}  // namespace

void TimelineBar::draw_track(const UiContext& ui, bool large, float width) {
  const float height = ImGui::GetFrameHeight();
  const ImVec2 size(std::max(width - height - ImGui::GetStyle().ItemSpacing.x, em(2)), height);
  if (!has_timeline(ui.status)) return ImGui::Dummy({width, height});
  if (!ImGui::IsAnyItemActive() || length_ == 0) length_ = std::max(timeline_length(ui), kSameTime);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const TimeAxis axis{0, length_, std::round(corner.x + em(0.4F)), size.x - em(0.8F)};
  const float middle = corner.y + height / 2;
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 0.6F * ImGui::GetStyle().Alpha);
  draw_waveform(ui.status, axis, corner.y + em(0.15F), corner.y + height - em(0.15F));
  ImGui::PopStyleVar();
  cues_.draw(ui, axis, middle - em(1), middle + em(0.8F));
  if (const std::optional<float> fraction =
          slider("place", to_float(ui.status.transport.time / length_), size))
    ui.send(PlayAction::kSeekTo, *fraction * length_);
  draw_marks(ui.status.transport.controls, axis, corner.y, corner.y + height);
  if (ImGui::IsItemHovered() || ImGui::IsItemActive())
    ImGui::SetTooltip("%s", format_moment(pointed_fraction() * length_).c_str());
  const bool wheeled =
      ImGui::IsItemHovered() && (large ? ImGui::GetIO().MouseWheel < 0 : ImGui::GetIO().MouseWheel > 0);
  ImGui::SameLine();
  if (icon_button("large", large ? Icon::kDown : Icon::kUp,
                  "The large timeline: zoom, beats and the range (t)", {height, height}) ||
      wheeled)
    ui.send(GuiAction::kToggleTimeline);
}

void TimelineBar::draw(const UiContext& ui, bool large, const std::function<void()>& draw_open, ImVec2 place,
                       ImVec2 size) {
  const Status& status = ui.status;
  begin_pane("timeline", place, size, {},
             ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse |
                 ImGuiWindowFlags_NoBringToFrontOnFocus);
  const float height = ImGui::GetFrameHeight();
  if (icon_button("play", status.transport.controls.paused ? Icon::kPlay : Icon::kPause,
                  "Pause or play (Space)", {height, height}))
    ui.send(ControlAction::kTogglePause);
  ImGui::SameLine();
  if (ui.document.source().choices.in_list) draw_list_place(ui);
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(time_text(status).c_str());
  ImGui::SameLine(0, em(0.8F));
  const bool roomy = size.x > em(kMinWidthForAll);
  draw_track(ui, large, ImGui::GetContentRegionAvail().x - (roomy ? em(kRightSideWidth) : 0));
  if (roomy) {
    ImGui::SameLine(0, em(0.8F));
    draw_right_side(ui, draw_open);
  }
  ImGui::End();
}

}  // namespace sandreel
