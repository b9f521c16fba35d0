#include "app/render.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <memory>

#include "app/files.hpp"
#include "app/interrupt.hpp"
#include "app/notices.hpp"
#include "app/progress.hpp"
#include "app/window.hpp"
#include "draw/cpu_renderer.hpp"
#include "draw/gl_canvas.hpp"
#include "engine/offline.hpp"
#include "output/dump_writer.hpp"
#include "output/video_writer.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

/// OpenGL with nothing on the screen.
struct HiddenGl {
  Display display{Display::Need::kOnlyOpenGl};
  Window window{display, "sandreel", {16, 16}, Window::Style::kHidden};
  GlRenderer renderer;
  GlCanvas canvas;
};

/// Draws snapshots into a video file.
class Film {
 public:
  Film(const Options& options, const Video& video, AVRational rate, double start)
      : look_(options.params),
        picture_(output_size(options, video.aspect)),
        writer_(*options.output, picture_.size, rate, sound_of(video, start)),
        gl_(options.renderer == RendererChoice::kGl ? std::make_unique<HiddenGl>() : nullptr) {}

  void add(const Snapshot& snapshot) {
    compose(snapshot, 1, look_, fit(snapshot.aspect, picture_.size), scene_);
    if (gl_) {
      gl_->canvas.capture(gl_->renderer, scene_, picture_);
    } else {
      rasterise(scene_, picture_);
    }
    writer_.write(picture_);
  }

  void finish(Ending ending) { writer_.finish(ending); }
  [[nodiscard]] const std::string& path() const { return writer_.path(); }

 private:
  static Size output_size(const Options& options, float aspect) {
    const Size size = options.size.value_or(fit(aspect, aspect >= 1 ? Size{1920, 720} : Size{720, 1920}));
    return {size.width + size.width % 2, size.height + size.height % 2};  // for the half-size colour planes
  }

  static std::optional<SoundSource> sound_of(const Video& video, double start) {
    if (video.sound_stream < 0) return std::nullopt;
    return SoundSource{video.bytes, video.sound_stream, start};
  }

  Params look_;
  Scene scene_;
  ColourPicture picture_;
  VideoWriter writer_;
  std::unique_ptr<HiddenGl> gl_;
};

}  // namespace

void render(const Options& options) {
  const Video video = open_input(options);
  check_outputs(options);
  const ThreadLimit threads(options.threads.value_or(available_cores()));
  const AVRational rate =
      options.fps ? av_d2q(*options.fps, 100000) : AVRational{video.rate.frames, video.rate.seconds};
  const double interval = 1 / av_q2d(rate);
  const double length =
      options.duration.value_or(video.still ? kStillSeconds : std::numeric_limits<double>::infinity());

  OfflineRun run(video, options.params, options.seed, options.start);
  const double first = run.start();
  std::optional<Film> film;
  std::optional<DumpWriter> dump;
  if (options.output) film.emplace(options, video, rate, first);
  if (options.dump) dump.emplace(*options.dump);
  Progress progress(std::min(length, video.duration ? *video.duration - first : length));
  Notices notices;

  double done = 0;
  for (long frame = 0; (frame == 0 || done < length - kSameTime) && !interrupted(); ++frame) {
    const std::optional<Snapshot> snapshot = run.at(first + done);
    if (!snapshot) break;
    notices.report(snapshot->limits);
    if (film) film->add(*snapshot);
    if (dump) dump->write(*snapshot);
    done = static_cast<double>(frame + 1) * interval;
    progress.update(done);
  }
  progress.clear();
  if (done == 0) {
    throw Error(interrupted()
                    ? "stopped before the first frame"
                    : fmt::format("{}: has no picture from {} on", video.bytes.name(), format_time(first)));
  }
  const Ending ending = interrupted() ? Ending::kEarly : Ending::kComplete;
  if (film) film->finish(ending);
  if (dump) dump->finish(ending);
  if (ending == Ending::kEarly) throw Error(fmt::format("stopped early, after {:.1f} s of the video", done));
  if (run.cut_short()) {
    tell_user(fmt::format("warning: {} is cut short: its picture ends after {:.1f} s of {:.1f} s",
                          video.bytes.name(), run.end_time(), *video.picture_duration));
  }
  if (film) tell_user(fmt::format("rendered {:.1f} s to {}", done, film->path()));
}

}  // namespace sandreel
