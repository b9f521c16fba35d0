#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "support/numeric.hpp"
#include "ui/tabs.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

constexpr float kPlotLines = 2.1F;

struct Plot {
  const char* name;
  const char* help;
  float (*read)(const Reading&);
  int decimals;
  const char* unit;
  float least;  ///< The scale spans at least this range.
  float most;
};

constexpr std::array kPlots{
    Plot{"match", "Intersection over union, of the particles and the picture.",
         [](const Reading& one) { return one.vitals.match; }, 3, "", 0.8F, 1},
    Plot{"kinetic energy", "The mean for a particle, whose mass is 1.",
         [](const Reading& one) { return one.vitals.kinetic_energy; }, 4, " heights²/s²", 0, 0.01F},
    Plot{"overlap", "The 99th percentile of contacts, over the diameter.",
         [](const Reading& one) { return one.vitals.overlap; }, 3, "", 0, 0.15F},
    Plot{"count", "Particles on the screen, fading ones too.",
         [](const Reading& one) { return one.particles; }, 0, "", 0, 100},
    Plot{"substeps", "Time steps that the solver took.", [](const Reading& one) { return one.substeps; }, 0,
         " per 1/30 s", 0, 30},
    Plot{"picture after sound", "How far the picture trailed the sound's clock as it reached the screen.",
         [](const Reading& one) { return std::round(1000 * one.lateness) + 0.F; }, 0, " ms", -40, 40},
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
std::vector<float> series(const Form& form, Read read) {
  std::vector<float> values(form.status.readings->size());
  std::ranges::transform(*form.status.readings, values.begin(), read);
  return values;
}

void draw_heading(const char* name, const char* help, const std::string& figure) {
  ImGui::TextUnformatted(name);
  tip(help);
  ImGui::SameLine(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                  ImGui::CalcTextSize(figure.c_str()).x);
  ImGui::TextDisabled("%s", figure.c_str());
}

void draw_paper(float lines) {
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, std::round(em(lines))});
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                            ImGui::GetColorU32(ImGuiCol_Header));
}

/// On the paper that was drawn last, with the newest value at the right.
void draw_curve(const std::vector<float>& values, float least, float most, ImU32 colour) {
  const ImVec2 corner = ImGui::GetItemRectMax();
  const ImVec2 size = ImGui::GetItemRectSize();
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  for (int k = 0; k < count_of(values); ++k) {
    canvas.PathLineTo({corner.x - size.x * to_float(count_of(values) - 1 - k) / (kMostReadings - 1),
                       corner.y - 1 - (size.y - 2) * (values[k] - least) / (most - least)});
  }
  canvas.PathStroke(ImGui::GetColorU32(colour), 0, std::round(em(0.07F)));
}

void draw_plot(const Plot& plot, const Form& form) {
  const std::vector<float> values = series(form, plot.read);
  const auto [low, high] = std::ranges::minmax(values);
  const float least = std::min(low, plot.least);
  const float most = std::max(high, plot.most);
  draw_heading(plot.name, plot.help, fmt::format("{:.{}f}{}", values.back(), plot.decimals, plot.unit));
  draw_paper(kPlotLines);
  draw_curve(values, least, most, kAccent);
  tip(fmt::format("From {0:.{2}f} to {1:.{2}f}{3}, over the last 10 s", least, most, plot.decimals,
                  plot.unit));
}

void draw_stages(const Form& form) {
  float most = 0.005F;
  for (const Reading& reading : *form.status.readings) {
    for (const Timing& stage : kTimings) most = std::max(most, reading.times.*stage.seconds);
  }
  draw_heading("time of a step", "What each stage takes, by the wall clock.",
               fmt::format("0 to {:.0f} ms", 1000 * most));
  draw_paper(1.5F * kPlotLines);
  for (const Timing& stage : kTimings)
    draw_curve(series(form, [&](const Reading& one) { return one.times.*stage.seconds; }), 0, most,
               stage.colour);
  for (std::size_t k = 0; k < kTimings.size(); ++k) {
    if (k % 2 == 1) ImGui::SameLine(em(10.5F));
    const float seconds = form.status.readings->back().times.*kTimings[k].seconds;
    coloured_text(fmt::format("{} {:.1f} ms", kTimings[k].name, 1000 * seconds), kTimings[k].colour);
  }
}

}  // namespace

void draw_plots_tab(const Form& form) {
  if (form.status.readings->empty()) return text("Waiting for a step of the physics.", ImGuiCol_TextDisabled);
  for (const Plot& plot : kPlots) draw_plot(plot, form);
  draw_stages(form);
}

}  // namespace sandreel
