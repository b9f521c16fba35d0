#include "ui/large_timeline.hpp"

#include <SDL_keyboard.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "params/transitions.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"
#include "ui/cue_fields.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

constexpr double kShortestView = 0.5;  // seconds
constexpr double kWheelZoom = 1.4;
constexpr double kButtonZoom = 2;

// In lines of text.
constexpr float kRulerHeight = 1.3F;
constexpr float kLaneHeight = 1.6F;
constexpr float kScrollHeight = 0.7F;
constexpr float kLabelSpacing = 5;
constexpr float kBeatSpacing = 0.3F;  // closer beats are not drawn

ImU32 faint(ImU32 colour, int alpha) {
  return ImGui::GetColorU32((colour & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, alpha));
}

void set_range(const UiContext& ui, double start, double end) {
  const double last = ui.status.source.duration.value_or(end);
  ui.send(ControlAction::kMarkStart, std::max(std::min(start, last - kShortestLoop), 0.0));
  ui.send(ControlAction::kMarkEnd, std::min(end, last));
}

/// Where an export would end.
double end_of_range(const UiContext& ui) {
  const auto [start, end] = ui.status.export_range;
  return std::isfinite(end) ? end
                            : ui.status.source.duration.value_or(start + still_seconds(ui.params, start));
}

void draw_range_fields(const UiContext& ui) {
  const double start = ui.status.export_range.start;
  const double length = end_of_range(ui) - start;
  const auto field = [&](const char* name, const char* help, float width, const std::string& text) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%s", name);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(width));
    const std::optional<double> typed = time_field(ui, (std::string("##") + name).c_str(), text);
    tooltip(help);
    ImGui::SameLine();
    return typed;
  };
  const std::optional<double> from =
      field("From", "The start of the range, which loops and is exported", 4.9F, format_moment(start));
  const std::optional<double> seconds =
      field("Length", "The seconds of the range", 4, format_length(std::round(100 * length) / 100));
  if (const std::optional<double> end = ui.status.source.duration; from && end && *from >= *end) {
    ui.send(ViewerAction::kShowError,
            fmt::format("{} is past the end, at {}", format_moment(*from), format_moment(*end)));
  } else if (from || seconds) {
    set_range(ui, from.value_or(start), from.value_or(start) + seconds.value_or(length));
    ui.send(PlayAction::kSeekTo, from.value_or(start));
  }
  if (button("All", "Clear the range", ui.status.transport.controls.mark_a.has_value()))
    ui.send(ControlAction::kClearMarks);
}

void draw_beats(const UiContext& ui, const TimeAxis& axis, float top, float bottom) {
  if (!ui.status.waveform) return;
  const std::vector<double>& beats = ui.status.waveform->beats;
  const auto first = std::ranges::lower_bound(beats, axis.start);
  const auto last = std::ranges::upper_bound(beats, axis.end());
  if (to_float(last - first) * em(kBeatSpacing) > axis.width) return;
  const ImU32 ink = faint(IM_COL32(240, 232, 220, 255), ui.settings.snap_to_beats ? 110 : 45);
  for (auto beat = first; beat != last; ++beat) {
    const float x = axis.place_of(*beat);
    ImGui::GetWindowDrawList()->AddRectFilled({x, top}, {x + 1, bottom}, ink);
  }
}

/// A line in the lane of the cues, wherever the picture is there. It is broken where the picture is empty.
void draw_presence(const UiContext& ui, const TimeAxis& axis, float height) {
  const ImU32 ink = ImGui::GetColorU32(ImGuiCol_FrameBgHovered);
  double from = axis.start;
  const auto draw_until = [&](double time) {
    if (time > from && !transitions_at(ui.params, (from + time) / 2).closing)
      ImGui::GetWindowDrawList()->AddRectFilled({axis.place_of(from), height - 2},
                                                {axis.place_of(time), height + 2}, ink);
    from = time;
  };
  for (const Cue& cue : ui.params.cues.between(axis.start, axis.end())) {
    if (cue.transition != Transition::kNone) draw_until(cue.at);
  }
  draw_until(axis.end());
}

/// What lies outside it is dimmed.
void draw_range(const UiContext& ui, const TimeAxis& axis, float top, float bottom) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float left = axis.place_of(ui.status.export_range.start);
  const float right = axis.place_of(end_of_range(ui));
  const ImU32 shade = faint(ImGui::GetColorU32(ImGuiCol_WindowBg), 170);
  canvas.AddRectFilled({std::min(axis.left, left), top}, {left, bottom}, shade);
  canvas.AddRectFilled({right, top}, {std::max(axis.left + axis.width, right), bottom}, shade);
  if (!ui.status.transport.controls.mark_a) return;
  const ImU32 ink = ImGui::GetColorU32(kCool);
  for (const float x : {left, right}) canvas.AddRectFilled({x - 1, top}, {x + 1, bottom}, ink);
  canvas.AddRectFilled({left, bottom - 2}, {right, bottom}, ink);
}

void draw_playhead(float x, float top, float bottom) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const ImU32 ink = ImGui::GetColorU32(kAccent);
  canvas.AddRectFilled({x - 0.5F, top}, {x + 1.5F, bottom}, ink);
  canvas.AddTriangleFilled({x + 0.5F - em(0.35F), top}, {x + 0.5F + em(0.35F), top},
                           {x + 0.5F, top + em(0.5F)}, ink);
}

/// A strip of the timeline that takes the mouse. Returns the time that it points at.
double pointed_in_strip(const UiContext& ui, const char* id, const TimeAxis& axis, float top, float bottom) {
  ImGui::SetCursorScreenPos({axis.left, top});
  ImGui::InvisibleButton(id, {axis.width, std::max(bottom - top, 1.F)});
  return std::clamp(snapped(ui, axis.time_at(ImGui::GetMousePos().x), axis), axis.start, axis.end());
}

}  // namespace

void LargeTimeline::zoom(double factor, double around) {
  const double seconds = std::min(std::max(axis_.seconds / factor, kShortestView), length_);
  axis_.start = around - (around - axis_.start) * seconds / axis_.seconds;
  axis_.seconds = seconds;
}

/// It stays still under a drag. Otherwise it turns a page when the playhead leaves it.
void LargeTimeline::fit_view(const UiContext& ui) {
  const double now = ui.status.transport.time;
  const double before = std::exchange(playhead_, now);
  if (!ImGui::IsAnyItemActive() || length_ == 0) {
    const bool whole = axis_.seconds >= length_;
    length_ = std::max(timeline_length(ui), kShortestView);
    axis_.seconds = whole ? length_ : std::min(axis_.seconds, length_);
    const auto seen = [&](double time) { return time >= axis_.start && time <= axis_.end(); };
    if (!seen(now) && (seen(before) || std::abs(now - before) > kShortestView))
      axis_.start = now - 0.05 * axis_.seconds;
  }
  axis_.start = std::clamp(axis_.start, 0.0, length_ - axis_.seconds);
}

void LargeTimeline::take_wheel() {
  if (!ImGui::IsWindowHovered()) return;
  const ImGuiIO& io = ImGui::GetIO();
  const bool shifted = (SDL_GetModState() & KMOD_SHIFT) != 0;
  axis_.start -= 0.1 * axis_.seconds * ((shifted ? io.MouseWheel : 0) - io.MouseWheelH);
  if (!shifted && io.MouseWheel != 0) zoom(std::pow(kWheelZoom, io.MouseWheel), axis_.time_at(io.MousePos.x));
}

void LargeTimeline::draw_tools(const UiContext& ui) {
  draw_range_fields(ui);
  ImGui::SameLine(0, em());
  if (toggle("Snap to beats", "The playhead, the cues and the range stop at the sound's beats",
             ui.settings.snap_to_beats))
    ui.settings.snap_to_beats = !ui.settings.snap_to_beats;

  const float side = ImGui::GetFrameHeight();
  const double middle =
      playhead_ >= axis_.start && playhead_ <= axis_.end() ? playhead_ : axis_.start + axis_.seconds / 2;
  ImGui::SameLine(0, em());
  if (button("-", "Zoom out (the wheel)", axis_.seconds < length_, side)) zoom(1 / kButtonZoom, middle);
  ImGui::SameLine();
  if (button("+", "Zoom in (the wheel)", axis_.seconds > kShortestView, side)) zoom(kButtonZoom, middle);
  ImGui::SameLine();
  if (!button("Fit", "Zoom to the range")) return;
  const double start = ui.status.export_range.start;
  const double length = end_of_range(ui) - start;
  axis_.seconds = std::clamp(1.1 * length, kShortestView, length_);
  axis_.start = start - 0.05 * length;
}

void LargeTimeline::draw_ruler(const UiContext& ui, float top, float bottom) const {
  // Each step of the labels, and the parts that it is ticked in.
  constexpr std::array<std::pair<double, int>, 15> kSteps{{{0.05, 5},
                                                           {0.1, 5},
                                                           {0.25, 5},
                                                           {0.5, 5},
                                                           {1, 4},
                                                           {2, 4},
                                                           {5, 5},
                                                           {10, 5},
                                                           {30, 3},
                                                           {60, 4},
                                                           {120, 4},
                                                           {300, 5},
                                                           {600, 5},
                                                           {1800, 3},
                                                           {3600, 4}}};
  const double least = em(kLabelSpacing) * axis_.seconds_per_point();
  const auto* fitting = std::ranges::lower_bound(kSteps, least, {}, &std::pair<double, int>::first);
  const auto [step, parts] =
      fitting != kSteps.end() ? *fitting : std::pair(3600 * std::ceil(least / 3600), 1);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const ImU32 ink = ImGui::GetColorU32(ImGuiCol_TextDisabled);
  for (auto tick = static_cast<long>(axis_.start / step) * parts;
       static_cast<double>(tick) * step / parts <= axis_.end(); ++tick) {
    const double time = static_cast<double>(tick) * step / parts;
    const float x = axis_.place_of(time);
    const bool labelled = tick % parts == 0;
    canvas.AddRectFilled({x, labelled ? top + em(0.2F) : bottom - em(0.3F)}, {x + 1, bottom - 2},
                         faint(ink, 110));
    if (labelled)
      canvas.AddText({x + em(0.3F), top - 1}, ink,
                     (step < 1 ? format_moment(time) : format_time(time)).c_str());
  }
  const double pointed = pointed_in_strip(ui, "ruler", axis_, top, bottom);
  if (ImGui::IsItemHovered() || ImGui::IsItemActive())
    ImGui::SetTooltip("%s", format_moment(pointed).c_str());
  if (ImGui::IsItemActivated() ||
      (ImGui::IsItemActive() && ImGui::GetIO().MouseDelta.x != 0 && pointed != playhead_))
    ui.send(PlayAction::kSeekTo, pointed);
}

/// A click seeks. A drag chooses a range, or moves the end that it begins on.
void LargeTimeline::drag_range(const UiContext& ui, float top, float bottom) {
  const double pointed = pointed_in_strip(ui, "sound", axis_, top, bottom);
  const double start = ui.status.export_range.start;
  const double end = end_of_range(ui);
  const auto is_on = [&](double time) {
    return std::abs(axis_.place_of(time) - ImGui::GetMousePos().x) < em(0.4F);
  };
  if (ImGui::IsItemHovered() && (is_on(start) || is_on(end)))
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  tooltip(format_moment(pointed) + "\nClick to go there, or drag to choose a range");
  if (ImGui::IsItemActivated()) {
    anchor_ = is_on(end) ? start : is_on(start) ? end : pointed;
    choosing_range_ = false;
  }
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, em(0.3F))) {
    choosing_range_ = true;
    set_range(ui, std::min(anchor_, pointed), std::max(anchor_, pointed));
    ImGui::SetTooltip("%s, %.2f s", format_moment(pointed).c_str(), std::abs(pointed - anchor_));
  }
  if (ImGui::IsItemDeactivated())
    ui.send(PlayAction::kSeekTo, choosing_range_ ? std::min(anchor_, pointed) : pointed);
}

void LargeTimeline::draw_scroll_bar(float top, float bottom) {
  if (axis_.seconds >= length_) return;
  const TimeAxis whole{0, length_, axis_.left, axis_.width};
  ImGui::SetCursorScreenPos({axis_.left, top});
  ImGui::InvisibleButton("view", {axis_.width, bottom - top});
  tooltip("Drag to pan (Shift and the wheel)");
  const double pointed = whole.time_at(ImGui::GetMousePos().x);
  const double reach = std::max(axis_.seconds / 2, em(0.5F) * whole.seconds_per_point());
  const double middle = axis_.start + axis_.seconds / 2;
  if (ImGui::IsItemActivated())
    anchor_ = std::abs(pointed - middle) > reach ? axis_.seconds / 2 : pointed - axis_.start;
  if (ImGui::IsItemActive()) axis_.start = pointed - anchor_;
  const bool lit = ImGui::IsItemActive() || ImGui::IsItemHovered();
  ImGui::GetWindowDrawList()->AddRectFilled(
      {whole.place_of(middle - reach), top + em(0.25F)}, {whole.place_of(middle + reach), bottom - 1},
      ImGui::GetColorU32(lit ? ImGuiCol_CheckMark : ImGuiCol_FrameBgActive), em(0.2F));
}

void LargeTimeline::draw(const UiContext& ui, ImVec2 place, ImVec2 size) {
  begin_pane("large timeline", place, size, {},
             ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse |
                 ImGuiWindowFlags_NoBringToFrontOnFocus);
  axis_.left = ImGui::GetCursorScreenPos().x;
  axis_.width = std::max(ImGui::GetContentRegionAvail().x, 1.F);
  draw_tools(ui);
  take_wheel();
  fit_view(ui);

  const float ruler = ImGui::GetCursorScreenPos().y;
  const float lane = std::round(ruler + em(kRulerHeight));
  const float sound = std::round(lane + em(kLaneHeight));
  const float bottom = std::round(place.y + size.y - em(kScrollHeight));
  ImGui::PushClipRect({axis_.left - 1, ruler}, {axis_.left + axis_.width + 1, bottom}, true);
  ImGui::GetWindowDrawList()->AddRectFilled({axis_.left, sound}, {axis_.left + axis_.width, bottom},
                                            ImGui::GetColorU32(ImGuiCol_Header));
  draw_waveform(ui.status, axis_, sound + 2, bottom - 2);
  draw_beats(ui, axis_, sound, bottom);
  draw_range(ui, axis_, sound, bottom);
  draw_presence(ui, axis_, std::round(lane + em(0.6F)));
  cues_.draw(ui, axis_, lane, sound - 1);
  draw_ruler(ui, ruler, lane);
  drag_range(ui, lane, bottom);
  draw_playhead(axis_.place_of(playhead_), ruler, bottom);
  ImGui::PopClipRect();
  draw_scroll_bar(bottom, place.y + size.y);
  ImGui::End();
}

}  // namespace sandreel
