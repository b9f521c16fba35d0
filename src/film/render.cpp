#include "film/render.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

#include "dump/dump_writer.hpp"
#include "engine/offline.hpp"
#include "film/plan.hpp"
#include "media/decoded_source.hpp"
#include "platform/window.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr int kMostAttempts = 5;

using Watch = std::function<Verdict(const RenderProgress&)>;

/// OpenGL with nothing on the screen.
struct HiddenGl {
  Display display{Display::Need::kOnlyOpenGl};
  Window window{display, "sandreel", {16, 16}, Window::Style::kHidden};
};

/// Draws snapshots at the size of a film.
class OffscreenRenderer {
 public:
  OffscreenRenderer(const RenderOptions& options, float aspect, Size size)
      : look_(options.params),
        framing_(frame_box(aspect, size, options.fill ? filling(aspect, size) : Camera{})),
        picture_(size),
        gl_(options.renderer == RendererChoice::kGl ? std::make_unique<HiddenGl>() : nullptr),
        renderer_(make_renderer(options.renderer, false)) {}

  const ColourPicture& draw(const Snapshot& snapshot) {
    renderer_->draw({snapshot, 1, look_, framing_}, picture_);
    return picture_;
  }

 private:
  const Look& look_;
  Framing framing_;
  ColourPicture picture_;
  std::unique_ptr<HiddenGl> gl_;
  std::unique_ptr<Renderer> renderer_;
};

/// One run through the video.
class Attempt {
 public:
  Attempt(const RenderOptions& options, const Video& video, int number, double squeeze)
      : video_(video),
        source_(video, analysis_size(video, analysis_rows(options.params, video.aspect)), options.start),
        run_(source_, make_cpu_solver(options.seed), options.params, options.start),
        interval_(1 / av_q2d(film_rate(options, video))),
        length_(
            options.duration.value_or(video.still ? kStillSeconds : std::numeric_limits<double>::infinity())),
        progress_{0, std::min(length_, video.duration ? *video.duration - run_.start() : length_), number} {
    if (options.output) {
      const FilmSpec spec = plan_film(options, video, run_.start(), progress_.total, squeeze);
      film_ = open_film(spec);
      renderer_.emplace(options, video.aspect, spec.size);
    }
    if (options.dump && number == 1) dump_.emplace(*options.dump);
  }

  /// The film is left closed, and without its name.
  Rendered make(const Watch& watch) {
    try {
      verdict_ = write_frames(watch);
      if (verdict_ == Verdict::kDiscard || (verdict_ == Verdict::kFinishNow && progress_.attempt > 1))
        return {.name = "", .stopped = true};
      if (progress_.done == 0) throw nothing_done();
      const std::int64_t bytes = film_ ? film_->close() : 0;
      if (dump_) dump_->finish(ending());
      return {"", progress_.done, bytes, verdict_ != Verdict::kGoOn, source_.cut_short().value_or("")};
    } catch (const std::exception& problem) {
      const std::string kept = film_ ? salvage(*film_) : "";
      if (dump_) dump_->finish(Ending::kEarly);
      if (kept.empty()) throw;
      throw Error(problem.what() + kept);
    }
  }

  [[nodiscard]] Verdict verdict() const { return verdict_; }

  [[nodiscard]] Ending ending() const {
    return verdict_ == Verdict::kGoOn ? Ending::kComplete : Ending::kEarly;
  }

  /// Returns the film's name.
  std::string keep(Ending ending) {
    if (!film_) return "";
    film_->commit(ending);
    return film_->name();
  }

 private:
  Verdict write_frames(const Watch& watch) {
    for (long frame = 0; frame == 0 || progress_.done < length_ - kSameTime; ++frame) {
      if (const Verdict verdict = watch(progress_); verdict != Verdict::kGoOn) return verdict;
      const double time = run_.start() + progress_.done;
      const Snapshot snapshot = run_.at(time);
      if (source_.ended_by(time)) break;
      if (dump_) dump_->write(snapshot);
      if (film_) film_->write(renderer_->draw(snapshot));
      progress_.done = static_cast<double>(frame + 1) * interval_;
      progress_.limits = snapshot.stats.limits;
    }
    (void)watch(progress_);
    return Verdict::kGoOn;
  }

  [[nodiscard]] Error nothing_done() const {
    if (verdict_ != Verdict::kGoOn) return Error{"stopped before the first frame"};
    return file_error(video_.bytes.name(),
                      fmt::format("has no picture from {} on", format_time(run_.start())));
  }

  const Video& video_;
  DecodedSource source_;
  OfflineRun run_;
  double interval_;
  double length_;
  RenderProgress progress_;
  Verdict verdict_ = Verdict::kGoOn;
  std::unique_ptr<FilmWriter> film_;
  std::optional<OffscreenRenderer> renderer_;
  std::optional<DumpWriter> dump_;
};

}  // namespace

Rendered run_render(const RenderOptions& options, const Video& video, const Watch& watch) {
  double squeeze = 1;
  std::unique_ptr<Attempt> too_large;  // it is whole, and so better than a next one that is stopped
  Rendered rendered;
  for (int number = 1;; ++number) {
    auto attempt = std::make_unique<Attempt>(options, video, number, squeeze);
    const Rendered before = std::exchange(rendered, attempt->make(watch));
    if (attempt->verdict() == Verdict::kDiscard) return rendered;
    if (rendered.stopped && too_large)
      return {too_large->keep(Ending::kEarly), before.seconds, before.bytes, true,
              "it is over the target size"};
    const double excess =
        options.target_bytes ? static_cast<double>(rendered.bytes) / *options.target_bytes : 0;
    if (excess > 1 && !rendered.stopped && number < kMostAttempts) {
      squeeze *= std::pow(0.97, number) / excess;
      too_large = std::move(attempt);
      continue;
    }
    rendered.name = attempt->keep(attempt->ending());
    if (excess > 1 && !rendered.stopped) {
      throw file_error(rendered.name,
                       fmt::format("could not be made smaller than {}; try a smaller size or a shorter range",
                                   format_bytes(static_cast<double>(rendered.bytes))));
    }
    return rendered;
  }
}

}  // namespace sandreel
