#pragma once

#include <glm/vec2.hpp>

#include <deque>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "params/params.hpp"
#include "snapshot/snapshot.hpp"
#include "source/source.hpp"
#include "support/messages.hpp"

namespace sandreel {

/// One point of the plots.
struct PlotPoint {
  Metrics metrics;
  StageTimes times;
  float particles = 0;
  float substeps = 0;
  float lateness = 0;  ///< Seconds by which the picture trails the sound.
};

constexpr double kPlotInterval = 0.1;
constexpr int kMaxPlotPoints = 100;

struct Preset {
  std::string name;
  Params params;

  bool operator==(const Preset&) const = default;
};

/// All that the controls show and do not edit. It is valid for one picture.
struct Status {
  struct Health {
    int particles = 0;
    int states_per_second = 0;
    float substeps = 0;
    float lateness = 0;
    Limits limits;
    SolverKind solver = SolverKind::kCpu;
    bool shedding = false;
    bool skipping = false;
  };
  struct Recording {
    double seconds;
    long dropped;
  };

  SourceInfo source;
  std::optional<std::string> loading;  ///< The name of what is being opened, once that has taken a while.
  bool blank = false;                  ///< Nothing has been opened yet.
  int list_index = 0;                  ///< From 0.
  int list_size = 0;
  Transport transport;
  bool frozen = false;
  Health health;
  std::string renderer;
  const std::deque<PlotPoint>* plot_points = nullptr;

  Preset preset;  ///< What the parameters were last loaded from.
  bool changed = false;
  bool writing = false;          ///< A take.
  bool automatic_count = false;  ///< `particles` is what this machine was found to play.
  bool can_undo = false;
  bool can_redo = false;
  std::span<const std::string> preset_names;
  std::span<const std::filesystem::path> recent_files;
  std::span<const std::filesystem::path> unsaved_looks;  ///< The newest first.
  std::span<const std::string> font_names;

  std::optional<Recording> recording;
  std::optional<float> exported;  ///< The fraction that is done, while an export runs.
  PlayRange export_range;
  std::span<const Message> messages;

  bool fullscreen = false;
  float zoom = 1;
  std::optional<glm::vec2> reference_corner;  ///< The upper left of the picture to compare with, in points.
};

}  // namespace sandreel
