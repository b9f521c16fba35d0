#include "ui/experiments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <string>
#include <vector>

#include "support/numeric.hpp"
#include "ui/readable.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

constexpr float kSmallPlotLines = 2.8F;

/// Its scale is logarithmic and fixed, since the sliders move it by powers of ten.
struct SmallPlot {
  const char* name;
  const char* help;
  float Loupe::Measures::*value;
  float min;
  float max;
  float shown_scale;
  const char* unit;
  ImU32 colour;
};

constexpr std::array kSmallPlots{
    SmallPlot{
        "overlap",
        "How deeply the grains at the loupe's place press into each other, over their diameter. The mean, "
        "for the last 10 s, from 0.05% to 100%.",
        &Loupe::Measures::overlap, 5e-4F, 1, 100, "%", kAlarm},
    SmallPlot{"energy",
              "Their mean kinetic energy in heights²/s², for the last 10 s, from a millionth to 10.",
              &Loupe::Measures::kinetic_energy, 1e-6F, 10, 1, "", kCool}};

/// What goes before a figure of the linear law, which is the least that Hertz's gives.
const char* at_least(const Physics& physics) {
  return physics.contact_law == ContactModel::kHertz ? ">" : "";
}

/// With two digits, or as many as the fourth decimal leaves.
std::string short_number(float value) {
  const int decimals =
      value < 5e-5F ? 0 : std::clamp(1 - static_cast<int>(std::floor(std::log10(value))), 0, 4);
  return fmt::format("{:.{}f}", value, decimals);
}

void draw_small_plot(const SmallPlot& plot, const std::deque<Loupe::Measures>& history, float width) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float height = std::round(em(kSmallPlotLines));
  ImGui::GetWindowDrawList()->AddRectFilled(at, {at.x + width, at.y + height},
                                            ImGui::GetColorU32(ImGuiCol_Header));
  const std::string figure =
      history.empty() ? "" : short_number(plot.shown_scale * history.back().*plot.value) + plot.unit;
  ImGui::GetWindowDrawList()->AddText({at.x + em(0.3F), at.y}, ImGui::GetColorU32(ImGuiCol_Text),
                                      fmt::format("{} {}", plot.name, figure).c_str());
  ImGui::Dummy({width, height});
  std::vector<float> logarithms(history.size());
  std::ranges::transform(history, logarithms.begin(), [&](const Loupe::Measures& each) {
    return std::log(std::clamp(each.*plot.value, plot.min, plot.max));
  });
  // The top of it is left to the figure.
  const float least = std::log(plot.min);
  draw_curve(logarithms, kMaxPlotPoints, least, mix(least, std::log(plot.max), height / (height - em())),
             plot.colour);
  tooltip(history.empty() ? "Open the loupe to measure this." : plot.help);
}

/// In a window of their own, so that on software OpenGL the rest of the panel is not drawn again with them.
void draw_small_plots(const Loupe& loupe) {
  const ImVec2 size(ImGui::GetContentRegionAvail().x, std::round(em(kSmallPlotLines)));
  if (ImGui::BeginChild("plots", size, {},
                        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse)) {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(canvas.GetClipRectMin(), canvas.GetClipRectMax(),
                         ImGui::GetColorU32(ImGuiCol_WindowBg));
    const float width = button_width(count_of(kSmallPlots));
    for (const SmallPlot& plot : kSmallPlots) {
      draw_small_plot(plot, loupe.history(), width);
      ImGui::SameLine();
    }
  }
  ImGui::EndChild();
}

}  // namespace

void draw_bounce(const UiContext& ui) {
  figure_at_right(fmt::format("bounce {}{:.0f}%", at_least(ui.params), 100 * ui.status.figures.restitution));
  tooltip("The restitution: the speed at which two grains part, over that at which they met, with no air.");
}

void draw_effects(const UiContext& ui, const Loupe& loupe) {
  const ContactFigures& figures = ui.status.figures;
  const bool unstable = !ui.params.safe_steps && ui.params.stiffness > figures.stiffness_limit;
  const std::string limit = readable_value(find_param("stiffness"), std::round(figures.stiffness_limit));
  ImGui::TextColored(unstable ? ImColor(kAlarm).Value : ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled),
                     "limit %s", limit.c_str());
  tooltip(fmt::format(
      "The limit of stability, which the sliders mark. These substeps bear a stiffness of {}, and this "
      "stiffness needs {} of them.",
      limit, figures.substeps_needed));
  const std::string collision =
      fmt::format("collision {}{} steps", at_least(ui.params), short_number(figures.collision_substeps));
  figure_at_right(collision);
  tooltip("The substeps for which two grains that collide push each other. More follow it more truly.");
  draw_small_plots(loupe);
}

void draw_experiments(const UiContext& ui) {
  const bool sand = ui.params.simulation == SimulationKind::kSand;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, em(0.14F)});
  const float width = button_width(3);
  if (button("Drop a ball",
             "A heavy ball falls on the loupe's place (b). In a pause, it strikes in slow motion.", true,
             width + em(0.7F)))
    ui.send(GuiAction::kDropBall);
  ImGui::SameLine();
  if (toggle("Loupe", "Keep a lens open on the simulated grains (v). Drag it to look elsewhere.",
             ui.document.views().loupe, sand ? width - em(1.3F) : button_width(1)))
    ui.send(GuiAction::kPinLoupe);
  if (sand) {
    const ParamSpec& safe = find_param("safe_steps");
    ImGui::SameLine();
    if (toggle(
            "Unsafe",
            "Use the stiffness as it is set, even beyond the limit. The sand then boils. (safe_steps=false)",
            !ui.params.safe_steps, button_width(1)))
      ui.set(safe, ui.params.safe_steps ? 0.0 : 1.0);
  }
  ImGui::PopStyleVar();
  ImGui::Spacing();
}

}  // namespace sandreel
