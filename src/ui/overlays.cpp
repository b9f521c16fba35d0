#include "ui/overlays.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "support/text.hpp"
#include "ui/keys.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

constexpr ImU32 kPlain = IM_COL32(240, 232, 220, 255);

/// Text on a dark box. `pivot` says which point of it lies at `place`. Returns the height that it takes in a
/// column.
float draw_label(const std::string& text, ImU32 colour, ImVec2 place, ImVec2 pivot, float max_width) {
  const ImVec2 margin(em(0.6F), em(0.3F));
  const float wrap = std::max(max_width - 2 * margin.x, em());
  const ImVec2 text_size = ImGui::CalcTextSize(text.c_str(), nullptr, false, wrap);
  const ImVec2 size(text_size.x + 2 * margin.x, text_size.y + 2 * margin.y);
  const ImVec2 at(std::round(place.x - pivot.x * size.x), std::round(place.y - pivot.y * size.y));
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  canvas.AddRectFilled(at, {at.x + size.x, at.y + size.y}, IM_COL32(20, 17, 15, 245), em(0.25F));
  canvas.AddText(nullptr, 0, {at.x + margin.x, at.y + margin.y}, colour, text.c_str(), nullptr, wrap);
  return size.y + em(0.3F);
}

std::vector<std::pair<std::string, ImU32>> badges_of(const UiContext& ui) {
  const Status& status = ui.status;
  std::vector<std::pair<std::string, ImU32>> badges;
  if (const std::optional<Status::Recording>& recording = status.recording) {
    const std::string dropped = recording->dropped > 0 ? fmt::format(", {} dropped", recording->dropped) : "";
    badges.emplace_back(fmt::format("● REC {}{}", format_time(recording->seconds), dropped), kAlarm);
  }
  if (ui.document.take()) badges.emplace_back("● Writing a take", kAlarm);
  if (status.exported) badges.emplace_back(fmt::format("Exporting {:.0f}%", 100 * *status.exported), kAccent);
  if (status.frozen) badges.emplace_back("Frozen", kCool);
  return badges;
}

std::vector<const char*> names_of(const Views& views) {
  std::vector<const char*> names;
  for (const auto& [on, name] : {std::pair{views.contours, "SDF contours"},
                                 {views.wind, "wind"},
                                 {views.grid, "grid"},
                                 {views.force_chains, "force chains"}}) {
    if (on) names.push_back(name);
  }
  return names;
}

}  // namespace

std::vector<std::string> lasting_warnings(const Status::Health& health, const Transport& transport) {
  std::vector<std::string> warnings;
  if (health.shedding || health.skipping) {
    warnings.push_back(
        fmt::format("This machine cannot keep up, so it is shedding {}. Fewer particles would help.",
                    health.skipping ? "substeps and frames" : "substeps"));
  }
  for (const Limit& limit : health.limits)
    warnings.push_back(
        (health.shedding && limit.remedy.empty() ? "Meanwhile " + describe(limit) : advise(limit)) + ".");
  if (transport.frames_late)
    warnings.emplace_back("The video cannot be decoded in time, so the picture lags.");
  if (transport.no_sound_device) warnings.emplace_back("No sound device: playing silently.");
  return warnings;
}

float notice_width(ImVec2 room) { return std::min(room.x - em(1.4F), em(40)); }

void draw_badges(const UiContext& ui, ImVec2 room, bool controls) {
  const Views& views = ui.document.views();
  const float margin = em(0.7F);
  const float width = notice_width(room);
  if (const std::optional<glm::vec2> corner = ui.status.reference_corner) {
    draw_label(views.reference == Reference::kMask ? "View: the mask" : "View: the source video", kCool,
               {corner->x + em(0.3F), corner->y + em(0.3F)}, {}, width);
  }
  float top = margin;
  if (const std::vector<const char*> names = names_of(views); !names.empty())
    top += draw_label(fmt::format("View: {}", fmt::join(names, ", ")), kCool, {room.x - margin, top}, {1, 0},
                      width);
  if (!controls) return;
  for (const auto& [text, colour] : badges_of(ui))
    top += draw_label(text, colour, {room.x - margin, top}, {1, 0}, width);
}

void draw_notices(const Status& status, float bottom, float width) {
  const auto say = [&](const std::string& text, ImU32 colour) {
    bottom -= draw_label(text, colour, {em(0.7F), bottom}, {0, 1}, width);
  };
  if (status.blank && !status.loading) say("Drop a video here, paste a link, or press o.", kPlain);
  for (const Message& message : status.messages)
    say(message.text, message.kind == Message::Kind::kError ? kWarning : kPlain);
}

void draw_info(const UiContext& ui, ImVec2 room) {
  const Status& status = ui.status;
  const Status::Health& health = status.health;
  const PlayControls& controls = status.transport.controls;
  const std::string pace =
      controls.paused ? "Paused" : fmt::format("{} states a second", health.states_per_second);
  draw_label(
      fmt::format("{}\n{}\n\nPreset {}: {} particles, {:.0f} substeps\n{}, simulated by {}, drawn by {}{}\n"
                  "Picture after sound: {:+} ms\nSpeed {:.3g}×, volume {}, sound delay {:.0f} ms",
                  status.source.name, status.source.description, ui.document.preset().name, health.particles,
                  health.substeps, pace, name_of(health.solver), status.renderer,
                  health.shedding ? ", shedding work" : "", std::lround(1000 * health.lateness),
                  controls.speed, controls.volume, 1000 * controls.sound_delay),
      kPlain, {em(0.7F), em(0.7F)}, {}, room.x - em(1.4F));
}

bool draw_help() {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const bool wide = window.x > em(57);
  ImGui::SetNextWindowSizeConstraints({}, window);
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyleColorVec4(ImGuiCol_PopupBg));
  begin_pane("help", {std::round(window.x / 2), std::round(window.y / 2)}, {em(wide ? 57 : 30), 0},
             {0.5F, 0.5F});
  const std::vector<KeyHelp> lines = key_help();
  ImGui::BeginGroup();
  std::string_view heading;
  bool second_column = false;
  for (std::size_t k = 0; k < lines.size(); ++k) {
    if (std::exchange(heading, lines[k].heading) != lines[k].heading) {
      if (wide && 5 * k >= 2 * lines.size() && !std::exchange(second_column, true)) {
        ImGui::EndGroup();
        ImGui::SameLine(em(29));
        ImGui::BeginGroup();
      }
      ImGui::Spacing();
      coloured_text(lines[k].heading, kAccent);
    }
    ImGui::TextUnformatted(lines[k].keys.c_str());
    ImGui::SameLine(em(10));
    ImGui::TextDisabled("%s", lines[k].meaning);
  }
  ImGui::EndGroup();
  ImGui::Spacing();
  const bool closed = ImGui::Button("Close");
  ImGui::End();
  ImGui::PopStyleColor();
  return !closed;
}

}  // namespace sandreel
