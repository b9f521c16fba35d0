#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "params/params.hpp"
#include "params/tool_event.hpp"
#include "params/transitions.hpp"
#include "snapshot/stage.hpp"
#include "source/source.hpp"

namespace sandreel {

/// Everything that one step depends on, as plain data. The same inputs give the same particles.
struct StepInput {
  double start_time = 0;  ///< Media times. They are equal while the video is paused.
  double end_time = 0;
  float seconds = 0;  ///< For which the particles move.

  float aspect =
      1;  ///< If it changes, the particles go into the new box, and stay where they are in the frame.
  bool restart = false;     ///< Removes the particles.
  bool new_source = false;  ///< Its levels are found afresh.

  Frame from;  ///< The target fades between these two frames, which may be the same.
  Frame to;
  float blend_start = 1;  ///< How far that fade has come at the start of the step, and at its end.
  float blend_end = 1;

  /// If sand is poured: `from`, and the frames after it as far as they are known and wanted, about 1/30 s
  /// apart.
  std::vector<Frame> coming;
  double coming_origin = 0;  ///< The time among those frames at which the step starts.
  FrameShape shape;

  Params params;  ///< As the cues, the follows and the transitions have them at its end.
  StepSignals signals;
  Transitions transitions;   ///< At its end.
  bool blending = false;     ///< A cue is easing in, or the sound has moved a number.
  bool fills_frame = false;  ///< It is part of a pour, even if no sand is poured just now.
  std::vector<ToolEvent> tool_events;
  float beat = 0;    ///< From 0 to 1.
  float effort = 1;  ///< The fraction of the substeps and wind updates to do.
};

/// What becomes of the particles when the source changes.
enum class Handover { kKeepParticles, kRestart };

/// Cuts a source's time into steps, and makes the input of each. Playing and rendering differ only in when
/// they ask it for the next one.
class Scheduler {
 public:
  explicit Scheduler(const Params& show) { set_params(show); }

  /// The source must outlive its use here. `jump_to` says where in it to begin.
  void set_source(Source& source, Handover handover);

  /// Applies from the next step.
  void set_params(const Params& show);

  /// As the cues and the follows have them at `time()`.
  [[nodiscard]] const Params& params() const { return params_; }

  void set_shape(FrameShape shape) { shape_ = shape; }

  /// It goes to the first step that ends at or after its time. Events must come in order of time.
  void add_tool_event(const ToolEvent& event);
  void drop_tool_events(const std::function<bool(const ToolEvent&)>& which) {
    std::erase_if(tool_events_, which);
  }
  [[nodiscard]] bool has_tool_events() const { return !tool_events_.empty(); }

  /// The media time that the steps have reached.
  [[nodiscard]] double time() const { return time_; }

  /// Goes on from another time, as after a seek. The particles stay where they are, unless the picture is
  /// closed there, or has yet to open. The `opening` parameter acts where playing began, at 0, and at
  /// `loop_start`.
  void jump_to(double time, std::uint32_t epoch = 0, std::optional<double> loop_start = {});

  /// The paused steps in which particles form their first picture, at `time()`. A render takes them all.
  [[nodiscard]] int forming_steps() const;

  /// The frames around `time()`.
  [[nodiscard]] FramePair frames() const { return frames_at(time_); }

  /// How far beyond `time()` a step's frames are picked. The rest of the lookahead is taken within the step.
  [[nodiscard]] double frame_lookahead() const;

  /// A step towards the next frame, or towards `limit` if that is sooner. The way there is cut evenly into
  /// steps of about 1/30 s at most. Returns nothing if the source has no frames yet.
  std::optional<StepInput> next_step(float effort = 1,
                                     double limit = std::numeric_limits<double>::infinity());

  /// A step of 1/30 s under the frame on show, while media time stands still. This is also how the first
  /// picture is formed.
  std::optional<StepInput> paused_step(float effort = 1);

 private:
  [[nodiscard]] FramePair frames_at(double time) const;
  [[nodiscard]] std::vector<Frame> coming_frames(const Frame& first, double time) const;
  StepInput advance_to(double time, float effort);
  void listen(StepInput& input);
  void add_cued_tools(StepInput& input);
  void release_cued_tool();
  void seek_show(double time, bool new_epoch, std::optional<double> loop_start);

  Source* source_ = nullptr;
  Params show_;
  Params params_;
  Signals signals_;  ///< At `time_`. They stand still while the video does.
  FrameShape shape_;
  glm::vec2 pans_{};                  ///< The least and the most `pan_y` of the show.
  std::optional<double> first_time_;  ///< Of the source's first step.
  double opening_time_ = 0;           ///< At which the `opening` parameter acts.
  double tools_cued_until_ = 0;       ///< Frames may be skipped, but none of their tools.
  bool cue_holds_tool_ = false;
  std::vector<ToolEvent> tool_events_;
  double time_ = 0;
  std::uint32_t epoch_ = 0;
  bool restart_ = false;
  bool new_source_ = false;
};

/// The window gives the forming steps only this many wall seconds, since someone is waiting for the sound.
constexpr double kLiveFormingSeconds = 0.3;

}  // namespace sandreel
