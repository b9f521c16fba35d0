#include "film/render.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "dump/dump_writer.hpp"
#include "engine/offline.hpp"
#include "film/offscreen.hpp"
#include "film/plan.hpp"
#include "media/decoded_source.hpp"
#include "params/show.hpp"
#include "params/transitions.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr int kMaxAttempts = 5;

FrameShape shape_of(const RenderOptions& options) {
  return {options.size ? to_float(options.size->width) / to_float(options.size->height) : 0, options.fill};
}

/// One run through the video.
class Attempt {
 public:
  Attempt(const RenderOptions& options, const Video& video, int number, double size_scale,
          const ControlQuery& control, Offscreen& offscreen)
      : ask_control_(control),
        offscreen_(offscreen),
        remote_(!video.local()),
        video_(for_reader(video, [this] { return abandoned(); })),
        source_(video_, analysis_size(video, analysis_rows(heaviest_physics(offscreen.show()), video.aspect)),
                options.start),
        run_(source_, offscreen.make_solver(), offscreen.show(), options.start, shape_of(options),
             [this] { return ask_control_() != RenderControl::kContinue; }),
        interval_(1 / av_q2d(film_rate(options, video))),
        length_(options.duration.value_or(video.still && !video.duration
                                              ? still_seconds(options.params, options.start)
                                              : std::numeric_limits<double>::infinity())),
        progress_{0, std::min(length_, video.duration ? *video.duration - run_.start() : length_), number} {
    if (options.output) {
      const FilmSpec spec = plan_film(options, video_, run_.start(), progress_.total, size_scale);
      film_ = open_film(spec);
      size_ = spec.size;
    }
    if (options.dump && number == 1) dump_.emplace(*options.dump, options.replaceable);
  }

  /// Leaves the film closed, but not committed.
  RenderResult make(const ProgressCallback& on_progress) {
    try {
      control_ = write_until_stopped(on_progress);
      if (control_ == RenderControl::kDiscard ||
          (control_ == RenderControl::kFinishNow && progress_.attempt > 1))
        return {.name = "", .stopped = true};
      if (progress_.done == 0) throw empty_render_error();
      const std::int64_t bytes = film_ ? film_->close() : 0;
      if (dump_) dump_->finish(ending());
      RenderResult result{"", progress_.done, bytes, control_ != RenderControl::kContinue};
      if (!ever_open_)
        result.warnings.emplace_back(
            "its cues keep the picture closed all through this range, so it is empty");
      while (std::optional<std::string> warning = source_.take_warning())
        result.warnings.push_back(std::move(*warning));
      return result;
    } catch (const std::exception& problem) {
      const std::string kept = film_ ? salvage(*film_) : "";
      if (dump_) dump_->finish(Ending::kEarly);
      if (kept.empty()) throw;
      throw Error(problem.what() + kept);
    }
  }

  [[nodiscard]] Ending ending() const {
    return control_ == RenderControl::kContinue ? Ending::kComplete : Ending::kEarly;
  }

  /// Returns the film's name.
  std::string keep(Ending ending) {
    if (!film_) return "";
    film_->commit(ending);
    return film_->name();
  }

 private:
  /// Getting to the first frame may take long. After that, what is read is needed to finish the files, unless
  /// it may never come.
  [[nodiscard]] bool abandoned() const {
    return (!writing_ || remote_) && ask_control_() != RenderControl::kContinue;
  }

  /// Returns false if the video has ended by then.
  bool simulate(long frame) {
    const double time = run_.start() + static_cast<double>(frame) * interval_;
    run_.advance_to(time);
    ever_open_ = ever_open_ || !transitions_at(offscreen_.show(), time, run_.start()).closed();
    return ask_control_() != RenderControl::kContinue || !source_.ended_by(time);
  }

  /// Each frame is written while the next one is simulated, so that neither leaves a core idle for long. That
  /// one's snapshot is taken afterwards, or two would have to be kept.
  RenderControl write_frames(const ProgressCallback& on_progress) {
    writing_ = true;
    on_progress(progress_);
    bool more = simulate(0);
    for (long frame = 1; more; ++frame) {
      if (const RenderControl control = ask_control_(); control != RenderControl::kContinue)
        return control;  // which may have cut the step short
      const Snapshot snapshot = run_.snapshot();
      const double done = static_cast<double>(frame) * interval_;
      concurrently(
          [&] {
            if (dump_) dump_->write(snapshot);
            if (film_) film_->write(offscreen_.draw(snapshot, size_));
            offscreen_.report();
            progress_.done = done;
            progress_.limits = snapshot.stats.limits;
            on_progress(progress_);
          },
          [&] { more = done < length_ - kSameTime && simulate(frame); });
    }
    return RenderControl::kContinue;
  }

  /// A stop makes the reading of a link or a camera throw, which is no failure.
  RenderControl write_until_stopped(const ProgressCallback& on_progress) {
    try {
      return write_frames(on_progress);
    } catch (const Error&) {
      if (!abandoned()) throw;
      return ask_control_();
    }
  }

  [[nodiscard]] Error empty_render_error() const {
    if (control_ != RenderControl::kContinue) return Error{"stopped before the first frame"};
    return file_error(video_.file.name(),
                      fmt::format("has no picture from {} on", format_time(run_.start())));
  }

  const ControlQuery& ask_control_;
  Offscreen& offscreen_;
  bool remote_;
  bool writing_ = false;
  bool ever_open_ = false;
  Video video_;
  DecodedSource source_;
  OfflineRun run_;
  double interval_;
  double length_;
  RenderProgress progress_;
  RenderControl control_ = RenderControl::kContinue;
  std::unique_ptr<FilmWriter> film_;
  Size size_;
  std::optional<DumpWriter> dump_;
};

/// Null if it was told to stop before it could begin.
std::unique_ptr<Attempt> start_attempt(const RenderOptions& options, const Video& video, int number,
                                       double size_scale, const ControlQuery& control, Offscreen& offscreen) {
  try {
    return std::make_unique<Attempt>(options, video, number, size_scale, control, offscreen);
  } catch (const Error&) {
    if (control() == RenderControl::kContinue) throw;
    return nullptr;
  }
}

}  // namespace

RenderResult run_render(const RenderOptions& options, const Video& video, const ProgressCallback& on_progress,
                        const ControlQuery& control) {
  Offscreen offscreen(options, video.aspect);
  double size_scale = 1;
  std::unique_ptr<Attempt> too_large;  // it is complete, so it is kept if the next attempt is stopped
  RenderResult result;
  for (int number = 1;; ++number) {
    std::unique_ptr<Attempt> attempt = start_attempt(options, video, number, size_scale, control, offscreen);
    const RenderResult before = std::exchange(
        result, attempt ? attempt->make(on_progress) : RenderResult{.name = "", .stopped = true});
    if (result.stopped && (control() == RenderControl::kDiscard || (!attempt && !too_large)))
      return {.name = "", .stopped = true};
    if (result.stopped && too_large)
      return {too_large->keep(Ending::kEarly),
              before.seconds,
              before.bytes,
              true,
              {"it is over the target size"}};
    const double excess =
        options.target_bytes ? static_cast<double>(result.bytes) / *options.target_bytes : 0;
    if (excess > 1 && !result.stopped && number < kMaxAttempts && !video.file.feed) {
      size_scale *= std::pow(0.97, number) / excess;
      too_large = std::move(attempt);
      continue;
    }
    result.name = attempt->keep(attempt->ending());
    if (excess > 1 && !result.stopped) {
      throw file_error(result.name,
                       fmt::format("could not be made smaller than {}; try a smaller size or a shorter range",
                                   format_bytes(static_cast<double>(result.bytes))));
    }
    return result;
  }
}

}  // namespace sandreel
