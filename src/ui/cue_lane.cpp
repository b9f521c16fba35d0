#include "ui/cue_lane.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "params/transitions.hpp"
#include "support/text.hpp"
#include "ui/cue_fields.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

// In lines.
constexpr float kCueReach = 0.4F;
constexpr float kTakeHeight = 0.3F;
constexpr float kTriangleHeight = 0.7F;

void draw_changes(const UiContext& ui, const CueItem& item) {
  const Cues& cues = ui.params.cues;
  const Cue cue = cues.list()[item.index];
  const auto line = [&](const std::string& text, auto remove) {
    ImGui::PushID(text.c_str());
    if (ImGui::SmallButton("×"))
      ui.send(edit::SetCues{cues.edited([&](std::vector<Cue>& all) { remove(all[item.index]); })});
    tooltip("Take this out of the cue");
    ImGui::SameLine();
    wrapped_text(text);
    ImGui::PopID();
  };
  if (!cue.preset.empty()) line("preset " + cue.preset, [](Cue& edited) { edited.preset.clear(); });
  if (cue.tool)
    line(cue.tool->tool == Tool::kBall ? "a ball" : "a tool of the mouse",
         [](Cue& edited) { edited.tool.reset(); });
  for (const auto& change : cue.values) {
    const ParamSpec& spec = param_table()[change.first];
    line(fmt::format("{} = {}", spec.name, spec.format(change.second)),
         [&](Cue& edited) { edited.values.erase(change.first); });
  }
  if (cues.placed_before(cue.at) == item.index)
    wrapped_text("Until the next cue, what you change in the panel goes into this one.",
                 ImGuiCol_TextDisabled);
}

}  // namespace

CueLane::Box CueLane::box_of(const CueItem& item, const TimeAxis& axis, float top, float bottom) const {
  const bool thin = style_ == Style::kThin;
  const float start = axis.place_of(thin ? std::min(item.start, axis.end()) : item.start);
  const float end = axis.place_of(thin ? std::min(item.end, axis.end()) : item.end);
  if (item.take != 0) return {{start - 1, bottom - em(kTakeHeight)}, {end + 2, bottom}};
  if (thin) return {{start, top}, {end, top + em(kTriangleHeight)}};
  return {{start, top}, {std::max(end, start + em(kCueReach)), bottom - em(kTakeHeight) - 1}};
}

void CueLane::draw_item(const Cues& cues, const CueItem& item, const Box& box) const {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const ImU32 ink = ImGui::GetColorU32(colour_of(item));
  const auto [low, high] = box;
  if (item.take != 0) return canvas.AddRectFilled(low, high, ink);
  if (style_ == Style::kThin) {
    canvas.AddTriangleFilled({low.x - em(0.33F), low.y}, {low.x + em(0.33F), low.y}, {low.x, high.y}, ink);
    return canvas.AddRectFilled(low, {high.x, low.y + em(0.15F)}, ink);
  }
  canvas.AddRectFilled(low, high, ink, em(0.15F));
  if (high.x - low.x < em(2)) return;
  const std::string name =
      item.transition == Transition::kNone ? summary_of(cues, item) : std::string(name_of(item.transition));
  canvas.PushClipRect(low, {high.x - em(0.2F), high.y}, true);
  canvas.AddText(
      {std::max(low.x, canvas.GetClipRectMin().x) + em(0.3F), std::round((low.y + high.y - em()) / 2)},
      ImGui::GetColorU32(ImGuiCol_WindowBg), name.c_str());
  canvas.PopClipRect();
}

void CueLane::follow_mouse(const UiContext& ui, const TimeAxis& axis) {
  const CueItem& item = held_.item;
  const double moved = axis.time_at(ImGui::GetMousePos().x) - pressed_at_;
  dragging_ = dragging_ || std::abs(moved) > em(0.25F) * axis.seconds_per_point();
  if (dragging_) {
    const double time = std::clamp(snapped(ui, (held_.by_end ? item.end : item.start) + moved, axis), 0.0,
                                   ui.status.source.duration.value_or(axis.end()));
    ui.send(edit::SetCues{held_.by_end ? with_length(before_, item, time - item.start)
                                       : moved_to(before_, item, time)});
    ImGui::SetTooltip("%s", format_moment(time).c_str());
  }
  if (!ImGui::IsItemDeactivated() || dragging_) return;
  if (item.take == 0) seek_to(ui, item);
  ImGui::OpenPopup("cue");
}

/// One button, under the mouse, stands for all of them.
void CueLane::take_mouse(const UiContext& ui, const std::optional<Grip>& pointed, const TimeAxis& axis) {
  const ImVec2 cursor = ImGui::GetCursorScreenPos();
  const ImVec2 mouse = ImGui::GetMousePos();
  ImGui::SetCursorScreenPos({mouse.x - 2, mouse.y - 2});
  ImGui::InvisibleButton("cues", {4, 4});
  if (pointed) {
    tooltip(fmt::format("{} at {}\n{}", summary_of(ui.params.cues, pointed->item),
                        format_moment(pointed->item.start),
                        pointed->by_end ? "Drag its end" : "Drag it, or click to edit"));
    if (pointed->by_end) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  }
  if (pointed && ImGui::IsItemActivated()) {
    held_ = *pointed;
    before_ = ui.params.cues;
    pressed_at_ = axis.time_at(mouse.x);
    dragging_ = false;
  }
  if (!before_.empty()) follow_mouse(ui, axis);
  if (!ImGui::IsItemActive()) before_ = {};
  ImGui::SetCursorScreenPos(cursor);
}

void CueLane::draw_editor(const UiContext& ui) {
  const auto found = std::ranges::find(items_, held_.item.index, &CueItem::index);
  if (found == items_.end() || found->start != held_.item.start) return ImGui::CloseCurrentPopup();
  const CueItem& item = *found;
  coloured_text(item.take == 0 ? "Cue" : fmt::format("Take {}", item.take), kAccent);
  label("at", "Its time in the video.");
  draw_start_field(ui, item);
  if (item.take == 0) {
    label("over", "The seconds that it takes.");
    draw_length_field(ui, item);
    label("kind", "A change of the look, an opening or a closing.");
    draw_kind_field(ui, item);
    draw_changes(ui, item);
  }
  if (!button("Delete", "Undo brings it back", true, button_width(1))) return;
  ui.send(edit::SetCues{without(ui.params.cues, item)});
  ImGui::CloseCurrentPopup();
}

void CueLane::draw(const UiContext& ui, const TimeAxis& axis, float top, float bottom) {
  if (const Cues cues = ui.params.cues.muting({}); std::exchange(listed_, cues) != cues)
    items_ = items_of(cues);
  if (const std::optional<Take>& take = ui.document.take()) {
    const CueItem item{.take = 1, .start = take->start(), .end = take->time()};
    draw_item(listed_, item, box_of(item, axis, top, bottom));
  }
  const ImVec2 mouse = ImGui::GetMousePos();
  const bool thin = style_ == Style::kThin;
  std::optional<Grip> pointed;
  float nearest = em(kCueReach);
  float last_drawn = -1;
  for (const CueItem& item : items_) {
    if (!thin && (item.end < axis.start || item.start > axis.end())) continue;
    const Box box = box_of(item, axis, top, bottom);
    if (item.take != 0 || std::exchange(last_drawn, box.low.x) != box.low.x) draw_item(listed_, item, box);
    const float right = thin && item.take == 0 ? box.low.x : box.high.x;
    const float away = std::max({box.low.x - mouse.x, mouse.x - right, 0.F});
    const float slack = thin || item.take != 0 ? em(0.25F) : 0;
    if (away > nearest || mouse.y < box.low.y - slack || mouse.y > box.high.y + slack) continue;
    nearest = away;
    pointed = {item, !thin && item.take == 0 &&
                         mouse.x > std::max(right - em(kCueReach), box.low.x + em(kCueReach))};
  }
  if (pointed || !before_.empty()) take_mouse(ui, pointed, axis);

  const float across = std::clamp(axis.place_of(held_.item.start), axis.left, axis.left + axis.width);
  ImGui::SetNextWindowPos({std::max(across, em(9.5F)), top - em(0.5F)}, ImGuiCond_Always, {0.5F, 1});
  ImGui::SetNextWindowSizeConstraints({em(18), 0}, {em(18), em(24)});
  if (!ImGui::BeginPopup("cue")) return;
  draw_editor(ui);
  ImGui::EndPopup();
}

}  // namespace sandreel
