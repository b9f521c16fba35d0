#include "film/offscreen.hpp"

#include <fmt/format.h>

#include "gpu/gpu_solver.hpp"
#include "params/show.hpp"
#include "platform/headless_gl.hpp"
#include "support/error.hpp"
#include "support/messages.hpp"
#include "trial/gpu_trial.hpp"

namespace sandreel {

Offscreen::Offscreen(const RenderOptions& options, float aspect)
    : options_(options), show_(options.params), device_(options.gpu) {
  if (options.fill && options.size) scale_count(show_, crop_gain(aspect, *options.size));
  const RendererChoice renderer =
      options.output && !options.transparent ? options.renderer : RendererChoice::kCpu;
  const SolverChoice solver = device_ ? SolverChoice::kCpu : options.solver;
  if (renderer == RendererChoice::kGl || solver == SolverChoice::kGpu) {
    gl_ = open_headless_gl(GlKind::kSoftware);
  } else if (renderer == RendererChoice::kAuto || solver == SolverChoice::kAuto) {
    gl_ = open_headless_gl(GlKind::kHardware);
  }
  if (renderer == RendererChoice::kGl && !gl_)
    throw Error("OpenGL is not available here; --renderer cpu draws the same picture");
  const int most = heaviest_physics(show_).particles;
  if (!device_) device_ = choose_device(solver, gl_.get(), most);
  control_->use(device_);
  if (!stays_on_gpu() && most > most_particles_in_memory()) throw Error(too_many_for_memory(most));
}

bool Offscreen::stays_on_gpu() const {
  Params least_suited = show_;
  for (const char* name : {"simulation", "guide"})
    find_param(name).set(least_suited, range_in(show_, name).second);
  return device_ && runs_on_gpu(least_suited);
}

std::unique_ptr<Solver> Offscreen::make_solver() const {
  if (!device_) return make_cpu_solver(options_.seed);
  // A film that was asked of the GPU is not quietly finished by another solver.
  if (options_.solver == SolverChoice::kGpu && stays_on_gpu()) return make_gpu_solver(device_, options_.seed);
  return make_switching_solver(control_, options_.seed);
}

void Offscreen::report() const {
  for (const std::string& line : control_->take_lines()) print_message(line);
}

const ColourPicture& Offscreen::draw(const Snapshot& snapshot, Size size) {
  if (picture_.size != size) picture_ = ColourPicture(size);
  const Params now = params_at(options_.params, snapshot.time, snapshot.signals.end);
  const Scene scene{snapshot, 1, now,
                    frame_look(snapshot.aspect, size, snapshot.stats.pour.has_value(), options_.fill, now)};
  if (options_.transparent) {
    cutout_.draw(scene, picture_);
    return picture_;
  }
  try {
    if (!renderer_) renderer_ = make_renderer(options_.renderer, gl_ && gl_->kind() == GlKind::kHardware);
    renderer_->draw(scene, picture_);
  } catch (const Error& refusal) {
    if (options_.renderer != RendererChoice::kAuto) throw;
    print_message(fmt::format("drawing on the CPU instead: {}", refusal.what()));
    renderer_ = make_cpu_renderer();
    renderer_->draw(scene, picture_);
  }
  return picture_;
}

}  // namespace sandreel
