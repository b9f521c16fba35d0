#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "support/numeric.hpp"
#include "ui/tabs.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

constexpr float kPlotLines = 2.1F;

struct Plot {
  const char* name;
  const char* help;
  float (*read)(const PlotPoint&);
  int decimals;
  const char* unit;
  float min;  ///< The scale spans at least this range.
  float max;
};

constexpr std::array kPlots{
    Plot{"match", "Intersection over union, of the particles and the picture.",
         [](const PlotPoint& one) { return one.metrics.match; }, 3, "", 0.8F, 1},
    Plot{"kinetic energy", "The mean for a particle, whose mass is 1.",
         [](const PlotPoint& one) { return one.metrics.kinetic_energy; }, 4, " heights²/s²", 0, 0.01F},
    Plot{"overlap", "The 99th percentile of contacts, over the diameter.",
         [](const PlotPoint& one) { return one.metrics.overlap; }, 3, "", 0, 0.15F},
    Plot{"count", "Particles on the screen, fading ones too.",
         [](const PlotPoint& one) { return one.particles; }, 0, "", 0, 100},
    Plot{"substeps", "Time steps that the solver took.", [](const PlotPoint& one) { return one.substeps; }, 0,
         " per 1/30 s", 0, 30},
    Plot{"picture after sound", "How far the picture trailed the sound's clock as it reached the screen.",
         [](const PlotPoint& one) { return std::round(1000 * one.lateness) + 0.F; }, 0, " ms", -40, 40},
};

struct Timing {
  const char* name;
  float StageTimes::*seconds;
  ImU32 colour;
};

constexpr std::array kTimings{Timing{"solver", &StageTimes::solver, kAccent},
                              Timing{"wind", &StageTimes::wind, kCool},
                              Timing{"population", &StageTimes::population, IM_COL32(140, 210, 130, 255)},
                              Timing{"picture", &StageTimes::picture, IM_COL32(214, 140, 220, 255)}};

template <typename Read>
std::vector<float> series(const UiContext& ui, Read read) {
  std::vector<float> values(ui.status.plot_points->size());
  std::ranges::transform(*ui.status.plot_points, values.begin(), read);
  return values;
}

void draw_heading(const char* name, const char* help, const std::string& figure) {
  ImGui::TextUnformatted(name);
  tooltip(help);
  figure_at_right(figure);
}

void draw_plot_background(float lines) {
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, std::round(em(lines))});
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                            ImGui::GetColorU32(ImGuiCol_Header));
}

void draw_plot(const Plot& plot, const UiContext& ui) {
  const std::vector<float> values = series(ui, plot.read);
  const auto [low, high] = std::ranges::minmax(values);
  const float min = std::min(low, plot.min);
  const float max = std::max(high, plot.max);
  draw_heading(plot.name, plot.help, fmt::format("{:.{}f}{}", values.back(), plot.decimals, plot.unit));
  draw_plot_background(kPlotLines);
  draw_curve(values, kMaxPlotPoints, min, max, kAccent);
  tooltip(
      fmt::format("From {0:.{2}f} to {1:.{2}f}{3}, over the last 10 s", min, max, plot.decimals, plot.unit));
}

void draw_stages(const UiContext& ui) {
  float max = 0.005F;
  for (const PlotPoint& point : *ui.status.plot_points) {
    for (const Timing& stage : kTimings) max = std::max(max, point.times.*stage.seconds);
  }
  draw_heading("time of a step", "What each stage takes, by the wall clock.",
               fmt::format("0 to {:.0f} ms", 1000 * max));
  draw_plot_background(1.5F * kPlotLines);
  for (const Timing& stage : kTimings)
    draw_curve(series(ui, [&](const PlotPoint& one) { return one.times.*stage.seconds; }), kMaxPlotPoints, 0,
               max, stage.colour);
  for (std::size_t k = 0; k < kTimings.size(); ++k) {
    if (k % 2 == 1) ImGui::SameLine(em(10.5F));
    const float seconds = ui.status.plot_points->back().times.*kTimings[k].seconds;
    coloured_text(fmt::format("{} {:.1f} ms", kTimings[k].name, 1000 * seconds), kTimings[k].colour);
  }
}

}  // namespace

void draw_plots_tab(const UiContext& ui) {
  if (ui.status.plot_points->empty())
    return wrapped_text("Waiting for a step of the physics.", ImGuiCol_TextDisabled);
  for (const Plot& plot : kPlots) draw_plot(plot, ui);
  draw_stages(ui);
}

}  // namespace sandreel
