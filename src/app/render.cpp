#include "app/render.hpp"

#include <fmt/format.h>

#include "app/progress.hpp"
#include "job/files.hpp"
#include "job/interrupt.hpp"
#include "job/notices.hpp"
#include "job/render_job.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace sandreel {

void render(const Options& options) {
  const Video video = open_input(options);
  check_outputs(options);
  const ThreadLimit threads(options.threads.value_or(available_cores()));
  Progress progress;
  Notices notices;
  const Rendered rendered = run_render(options, video, [&](const RenderProgress& now) {
    notices.report(now.limits);
    progress.update(now);
    return interrupted() ? Verdict::kFinishNow : Verdict::kGoOn;
  });
  progress.clear();
  if (!rendered.warning.empty()) tell_user("warning: " + rendered.warning);
  if (rendered.stopped) {
    throw Error(fmt::format("stopped early, after {:.1f} s of the video{}", rendered.seconds,
                            rendered.path.empty() ? "" : ", which are in " + rendered.path));
  }
  if (rendered.path.empty()) return;
  tell_user(fmt::format("rendered {:.1f} s to {} ({})", rendered.seconds, rendered.path,
                        format_bytes(static_cast<double>(rendered.bytes))));
}

}  // namespace sandreel
