#include "ui/time_axis.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "params/transitions.hpp"
#include "support/numeric.hpp"
#include "ui/widgets.hpp"

namespace sandreel {

float TimeAxis::place_of(double time) const {
  return std::round(left + width * to_float(std::clamp((time - start) / seconds, -1.0, 2.0)));
}

double timeline_length(const UiContext& ui) {
  constexpr double kRoom = 5;  // seconds
  const Status& status = ui.status;
  if (status.source.duration) return *status.source.duration;
  const double marked =
      std::isfinite(status.export_range.end) ? status.export_range.end : status.export_range.start;
  return kRoom * (std::floor(std::max(still_seconds(ui.params), marked) / kRoom) + 1);
}

double snapped(const UiContext& ui, double time, double reach) {
  double best = std::round(time * 100) / 100;
  if (!ui.settings.snap_to_beats || !ui.status.waveform) return best;
  const std::vector<double>& beats = ui.status.waveform->beats;
  for (auto beat = std::ranges::lower_bound(beats, time - reach);
       beat != beats.end() && *beat <= time + reach; ++beat) {
    best = *beat;
    reach = std::abs(*beat - time);
  }
  return best;
}

double snapped(const UiContext& ui, double time, const TimeAxis& axis) {
  constexpr double kFurthest = 0.25;  // seconds
  return snapped(ui, time, std::min(em(0.6F) * axis.seconds_per_point(), kFurthest));
}

void draw_waveform(const Status& status, const TimeAxis& axis, float top, float bottom) {
  if (!status.waveform) return;
  const std::span<const float> peaks = status.waveform->peaks;
  const auto index_at = [&](float x) {
    return static_cast<std::size_t>(
        std::clamp(axis.time_at(x) / Waveform::kInterval, 0.0, static_cast<double>(peaks.size())));
  };
  const float middle = std::round((top + bottom) / 2);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const ImU32 outer = ImGui::GetColorU32(IM_COL32(72, 62, 54, 255));
  const ImU32 inner = ImGui::GetColorU32(IM_COL32(116, 100, 82, 255));
  for (int column = 0; column < round_to_int(axis.width); ++column) {
    const float x = axis.left + to_float(column);
    const std::size_t first = index_at(x);
    if (first == peaks.size()) break;
    const std::span<const float> part =
        peaks.subspan(first, std::max<std::size_t>(index_at(x + 1) - first, 1));
    // Loud music has its highest peak in every column, so the mean of their squares is drawn too.
    const float highest = std::ranges::max(part) * (middle - top);
    const float mean = std::inner_product(part.begin(), part.end(), part.begin(), 0.F) /
                       to_float(part.size()) * (middle - top);
    if (highest > mean + 1) canvas.AddRectFilled({x, middle - highest}, {x + 1, middle + highest}, outer);
    canvas.AddRectFilled({x, middle - mean - 0.5F}, {x + 1, middle + mean + 0.5F}, inner);
  }
}

}  // namespace sandreel
