#include "ui/cue_lane.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "params/show.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

constexpr float kCueReach = 0.4F;  // lines

/// A field for a time, which is given once it has been typed.
std::optional<double> time_field(const UiContext& ui, const char* name, const char* help, std::string& text) {
  label(name, help);
  ImGui::PushID(name);
  const bool entered = text_field("", text) || ImGui::IsItemDeactivatedAfterEdit();
  ImGui::PopID();
  try {
    return entered ? std::optional(parse_time(text)) : std::nullopt;
  } catch (const UsageError& problem) {
    ui.send(ViewerAction::kShowError, problem.what());
    return std::nullopt;
  }
}

/// To where all of a cue has taken effect.
void seek_past(const UiContext& ui, double end) {
  ui.send(PlayAction::kSeekTo, end + ui.status.source.frame_interval);
}

}  // namespace

std::vector<CueLane::Item> CueLane::items_of(const Cues& cues) {
  std::vector<Item> items;
  std::map<int, std::size_t> takes;
  for (int index = 0; index < count_of(cues.list()); ++index) {
    const Cue& cue = cues.list()[index];
    if (cue.take == 0 || takes.emplace(cue.take, items.size()).second)
      items.push_back({index, cue.take, cue.at, cue.at + cue.over});
    if (cue.take != 0) items[takes[cue.take]].end = cue.at + cue.over;
  }
  return items;
}

Cues CueLane::moved_to(const Cues& cues, double time) const {
  return cues.edited([&](std::vector<Cue>& all) {
    for (int index = 0; index < count_of(all); ++index) {
      if (holds(all[index], index))
        all[index].at = std::max(std::round((all[index].at - held_.start + time) * 1000) / 1000, 0.0);
    }
  });
}

void CueLane::follow_mouse(const UiContext& ui, double seconds_per_point, double duration) {
  const float moved = ImGui::GetMousePos().x - pressed_at_;
  dragging_ = dragging_ || std::abs(moved) > em(0.25F);
  if (dragging_) {
    const double time =
        std::clamp(std::round((held_.start + moved * seconds_per_point) * 100) / 100, 0.0, duration);
    ui.send(edit::SetCues{moved_to(before_, time)});
    ImGui::SetTooltip("%s", format_moment(time).c_str());
  }
  if (!ImGui::IsItemDeactivated() || dragging_) return;
  typed_time_ = format_moment(held_.start);
  typed_ease_ = fmt::format("{:g}", held_.end - held_.start);
  if (held_.take == 0) seek_past(ui, held_.end);
  ImGui::OpenPopup("cue");
}

/// One button, under the mouse, stands for all of them.
void CueLane::take_mouse(const UiContext& ui, const std::optional<Item>& pointed, double seconds_per_point,
                         double duration) {
  const ImVec2 mouse = ImGui::GetMousePos();
  ImGui::SetCursorScreenPos({mouse.x - 2, mouse.y - 2});
  ImGui::InvisibleButton("cues", {4, 4});
  if (pointed)
    tooltip(fmt::format("{} at {}: drag it, or click to edit", pointed->take == 0 ? "Cue" : "Take",
                        format_moment(pointed->start)));
  if (pointed && ImGui::IsItemActivated()) {
    held_ = *pointed;
    before_ = ui.params.cues;
    pressed_at_ = mouse.x;
    dragging_ = false;
  }
  if (!before_.empty()) follow_mouse(ui, seconds_per_point, duration);
  if (!ImGui::IsItemActive()) before_ = {};
}

void CueLane::draw_changes(const UiContext& ui) const {
  const Cues& cues = ui.params.cues;
  const Cue cue = cues.list()[held_.index];
  const auto line = [&](const std::string& text, auto remove) {
    ImGui::PushID(text.c_str());
    if (ImGui::SmallButton("×"))
      ui.send(edit::SetCues{cues.edited([&](std::vector<Cue>& all) { remove(all[held_.index]); })});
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
  wrapped_text("Until the next cue, what you change in the panel goes into this one.", ImGuiCol_TextDisabled);
}

void CueLane::draw_editor(const UiContext& ui) {
  const Cues& cues = ui.params.cues;
  bool done = held_.index >= count_of(cues.list()) || cues.list()[held_.index].at != held_.start;
  if (!done) {
    coloured_text(held_.take == 0 ? "Cue" : fmt::format("Take {}", held_.take), kAccent);
    if (const std::optional<double> time = time_field(ui, "at", "Its time in the video.", typed_time_);
        time && *time != held_.start) {
      ui.send(edit::SetCues{moved_to(cues, *time)});
      done = true;
    }
  }
  if (!done && held_.take == 0) {
    if (const std::optional<double> over =
            time_field(ui, "over", "Seconds for which it eases in.", typed_ease_)) {
      ui.send(edit::SetCues{cues.edited([&](std::vector<Cue>& all) { all[held_.index].over = *over; })});
      seek_past(ui, held_.start + *over);
    }
    draw_changes(ui);
  }
  if (!done && button("Delete", "Undo brings it back", true, button_width(1))) {
    ui.send(edit::SetCues{cues.edited([this](std::vector<Cue>& all) {
      for (int index = count_of(all) - 1; index >= 0; --index) {
        if (holds(all[index], index)) all.erase(all.begin() + index);
      }
    })});
    done = true;
  }
  if (done) ImGui::CloseCurrentPopup();
}

void CueLane::draw(const UiContext& ui, double duration, ImVec2 size) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float left = corner.x + em(kCueReach);
  const float length = std::max(size.x - 2 * em(kCueReach), 1.F);
  const auto across = [&](double time) {
    return std::round(left + length * to_float(std::min(time / duration, 1.0)));
  };
  const float middle = corner.y + size.y / 2;
  const ImVec2 mouse = ImGui::GetMousePos();
  ImDrawList& canvas = *ImGui::GetWindowDrawList();

  std::optional<Item> pointed;
  float nearest = em(kCueReach);
  float last_drawn = -1;
  const auto draw_take = [&](float start, float end) {
    canvas.AddRectFilled({start - 1, middle + em(0.5F)}, {end + 2, middle + em(0.8F)},
                         ImGui::GetColorU32(kAlarm));
  };
  if (const std::optional<Take>& take = ui.document.take())
    draw_take(across(take->start()), across(take->time()));
  if (const Cues cues = ui.params.cues.muting({}); std::exchange(listed_, cues) != cues)
    items_ = items_of(cues);
  for (const Item& item : items_) {
    const float start = across(item.start);
    const float end = across(item.end);
    const float away =
        item.take == 0 ? std::abs(mouse.x - start) : std::max({start - mouse.x, mouse.x - end, 0.F});
    const float outwards = (mouse.y - middle) * (item.take == 0 ? -1.F : 1.F);
    if (away <= nearest && outwards > em(0.2F) && outwards < em(1.2F)) {
      nearest = away;
      pointed = item;
    }
    if (item.take != 0) {
      draw_take(start, end);
    } else if (std::exchange(last_drawn, start) != start) {
      canvas.AddTriangleFilled({start - em(0.33F), middle - em(1)}, {start + em(0.33F), middle - em(1)},
                               {start, middle - em(0.3F)}, ImGui::GetColorU32(kCool));
      canvas.AddRectFilled({start, middle - em(1)}, {end, middle - em(0.85F)}, ImGui::GetColorU32(kCool));
    }
  }

  if (pointed || !before_.empty()) take_mouse(ui, pointed, duration / length, duration);
  ImGui::SetCursorScreenPos(corner);
  ImGui::SetNextWindowPos({std::max(across(held_.start), em(9)), corner.y - em(0.7F)}, ImGuiCond_Always,
                          {0.5F, 1});
  ImGui::SetNextWindowSizeConstraints({em(17), 0}, {em(17), em(24)});
  if (!ImGui::BeginPopup("cue")) return;
  draw_editor(ui);
  ImGui::EndPopup();
}

}  // namespace sandreel
