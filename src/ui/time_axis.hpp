#pragma once

#include <imgui.h>

#include "ui/context.hpp"

namespace sandreel {

/// The stretch of time that a track shows, and where. Times are in seconds, and places in points.
struct TimeAxis {
  double start = 0;
  double seconds = 1;
  float left = 0;
  float width = 1;

  [[nodiscard]] double end() const { return start + seconds; }
  [[nodiscard]] double seconds_per_point() const { return seconds / width; }
  [[nodiscard]] double time_at(float x) const { return start + (x - left) * seconds_per_point(); }

  /// A whole point, and never far beyond either end.
  [[nodiscard]] float place_of(double time) const;
};

/// A stream has none.
inline bool has_timeline(const Status& status) {
  return status.source.seekable && !status.blank && (status.source.duration || status.still);
}

/// The source's length. A still picture has none, and gets room for its cues and its marks.
double timeline_length(const UiContext& ui);

/// The nearest beat, if snapping is on and one lies within `reach`. Or else the time, to a hundredth.
double snapped(const UiContext& ui, double time, double reach);

/// The same, for a time that the mouse has given on this axis.
double snapped(const UiContext& ui, double time, const TimeAxis& axis);

/// Draws the sound between two heights, if it is known.
void draw_waveform(const Status& status, const TimeAxis& axis, float top, float bottom);

}  // namespace sandreel
