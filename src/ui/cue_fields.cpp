#include "ui/cue_fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "params/transitions.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "ui/time_axis.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

constexpr ImU32 kOpeningInk = IM_COL32(140, 204, 132, 255);
constexpr ImU32 kClosingInk = IM_COL32(206, 150, 232, 255);

const char* meaning_of(Transition kind) {
  constexpr std::array kMeanings{"It only changes the look",
                                 "The picture fills from the bottom, with sand from above",
                                 "The wind lifts the picture out of a heap",
                                 "The picture crumbles from below, and falls out of the frame",
                                 "A gust carries the picture off to the right",
                                 "An edge pushes the sand out of the frame"};
  return kMeanings.at(static_cast<std::size_t>(kind));
}

std::string title_of(Transition kind) { return fmt::format("{}: {}", key_of(kind), name_of(kind)); }

bool offer(const std::string& name, Transition kind, bool selected = false) {
  const bool picked = ImGui::Selectable(name.c_str(), selected);
  tooltip(meaning_of(kind));
  return picked;
}

void add_transition(const UiContext& ui, Transition kind) {
  constexpr double kTappingError = 0.15;  // seconds by which a click misses the beat that it is meant for
  const Transport& now = ui.status.transport;
  const double time = now.running ? snapped(ui, now.time, kTappingError) : now.time;
  const double end = ui.status.source.duration.value_or(std::numeric_limits<double>::infinity());
  ui.send(edit::SetCues{
      with_transition_at(ui.params.cues, time, kind, std::min(ui.status.export_range.end, end))});
}

void draw_transition_button(const UiContext& ui, const char* name, const char* help,
                            std::span<const Transition> kinds, float width) {
  if (button(name, help, true, width)) ImGui::OpenPopup(name);
  ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y});
  ImGui::SetNextWindowSize({ImGui::GetItemRectSize().x, 0});
  if (!ImGui::BeginPopup(name)) return;
  for (const Transition kind : kinds) {
    if (offer(std::string(name_of(kind)), kind)) add_transition(ui, kind);
  }
  ImGui::EndPopup();
}

}  // namespace

std::string summary_of(const Cues& cues, const CueItem& item) {
  if (item.take != 0) return fmt::format("take {}", item.take);
  if (item.transition != Transition::kNone) return title_of(item.transition);
  const Cue& cue = cues.list()[item.index];
  std::vector<std::string> parts;
  if (!cue.preset.empty()) parts.push_back(cue.preset);
  if (cue.tool) parts.emplace_back("a tool");
  for (const auto& change : cue.values) parts.emplace_back(param_table()[change.first].name);
  return parts.empty() ? "no change yet" : fmt::format("{}", fmt::join(parts, ", "));
}

ImU32 colour_of(const CueItem& item) {
  if (item.take != 0) return kAlarm;
  return item.transition == Transition::kNone ? kCool : opens(item.transition) ? kOpeningInk : kClosingInk;
}

std::string format_length(double seconds) { return fmt::format("{:.6g}", std::round(seconds * 1000) / 1000); }

std::optional<double> time_field(const UiContext& ui, const char* id, std::string text) {
  const std::string shown = text;
  const bool entered = text_field(id, text);
  // A click elsewhere ends the typing in a frame in which ImGui no longer gives the text.
  std::string& typed = ui.settings.typed_time;
  if (ImGui::IsItemEdited() || entered) typed = text;
  if (!(entered || ImGui::IsItemDeactivatedAfterEdit()) || typed == shown) return std::nullopt;
  try {
    return parse_time(typed);
  } catch (const UsageError& problem) {
    ui.send(ViewerAction::kShowError, problem.what());
    return std::nullopt;
  }
}

void draw_start_field(const UiContext& ui, const CueItem& item) {
  if (const std::optional<double> time = time_field(ui, "##at", format_moment(item.start)))
    ui.send(edit::SetCues{moved_to(ui.params.cues, item, *time)});
}

void draw_length_field(const UiContext& ui, const CueItem& item) {
  const std::optional<double> over = time_field(ui, "##over", format_length(item.end - item.start));
  if (!over) return;
  ui.send(edit::SetCues{with_length(ui.params.cues, item, *over)});
  if (item.transition == Transition::kNone) seek_to(ui, {.start = item.start, .end = item.start + *over});
}

void draw_kind_field(const UiContext& ui, const CueItem& item) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour_of(item));
  const bool open =
      ImGui::BeginCombo("##kind", summary_of(ui.params.cues, item).c_str(), ImGuiComboFlags_NoArrowButton);
  ImGui::PopStyleColor();
  if (!open) return tooltip("Whether it opens or closes the picture, and how");
  const auto offer_kind = [&](const std::string& name, Transition kind) {
    if (offer(name, kind, kind == item.transition))
      ui.send(edit::SetCues{with_transition(ui.params.cues, item, kind)});
  };
  offer_kind("a change", Transition::kNone);
  for (const Transition kind : kOpenings) offer_kind(title_of(kind), kind);
  for (const Transition kind : kClosings) offer_kind(title_of(kind), kind);
  ImGui::EndCombo();
}

void draw_transition_buttons(const UiContext& ui, float width) {
  draw_transition_button(ui, "Add an opening", "The picture comes, from the playhead on", kOpenings, width);
  ImGui::SameLine();
  draw_transition_button(ui, "Add a closing", "The picture goes, from the playhead on, until an opening",
                         kClosings, width);
}

void seek_to(const UiContext& ui, const CueItem& item) {
  const bool change = item.take == 0 && item.transition == Transition::kNone;
  ui.send(PlayAction::kSeekTo, change ? item.end + ui.status.source.frame_interval : item.start);
}

}  // namespace sandreel
