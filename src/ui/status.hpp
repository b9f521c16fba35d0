#pragma once

#include <glm/vec2.hpp>

#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "params/params.hpp"
#include "snapshot/figures.hpp"
#include "snapshot/snapshot.hpp"
#include "source/sound.hpp"
#include "source/source.hpp"
#include "support/messages.hpp"

namespace sandreel {

class Controllers;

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

/// All that the controls show beside the document. It is valid for one picture.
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
  std::shared_ptr<const Waveform> waveform;  ///< Null until it is found, and if there is none.
  std::optional<std::string> loading;  ///< The name of what is being opened, once that has taken a while.
  bool blank = false;                  ///< Nothing has been opened yet.
  bool has_song = false;               ///< It is a still or a title that a song has joined.
  bool still = false;                  ///< A picture or a title, with or without sound.
  Transport transport;
  bool frozen = false;
  Params played;  ///< As the cues and the follows have them in the picture.
  const Controllers* controllers = nullptr;
  Health health;
  std::string renderer;
  const std::deque<PlotPoint>* plot_points = nullptr;
  ContactFigures figures;
  std::shared_ptr<const Sample> sample;

  std::span<const std::string> saved_presets;
  std::span<const std::filesystem::path> unsaved_shows;  ///< The newest first.
  std::optional<std::filesystem::path> left_unsaved;     ///< The newest of those from before this window.
  std::optional<std::string> resumable;                  ///< What was last open, while that is on offer.
  std::optional<std::string> save_failure;               ///< The user has quit, and this stands in the way.
  std::span<const std::filesystem::path> recent_files;
  std::span<const std::string> font_names;

  std::optional<Recording> recording;
  std::optional<float> exported;  ///< The fraction that is done, while an export runs.
  PlayRange export_range;
  std::span<const Message> messages;

  bool fullscreen = false;
  float zoom = 1;
  Stage seen;                  ///< The part of the stage that the window shows.
  glm::vec2 picture_origin{};  ///< In points.
  glm::vec2 points_per_height{1, -1};
  std::optional<glm::vec2> reference_corner;  ///< The upper left of the picture to compare with, in points.
};

}  // namespace sandreel
