#include "film/offscreen.hpp"

#include <fmt/format.h>

#include "gpu/check.hpp"
#include "gpu/gpu_solver.hpp"
#include "support/error.hpp"
#include "support/messages.hpp"

namespace sandreel {

Offscreen::Offscreen(const RenderOptions& options) : options_(options), device_(options.gpu) {
  const RendererChoice renderer = options.output ? options.renderer : RendererChoice::kCpu;
  const SolverChoice solver = device_ ? SolverChoice::kCpu : options.solver;
  if (renderer == RendererChoice::kGl || solver == SolverChoice::kGpu) {
    gl_ = HeadlessGl::open(GlKind::kSoftware);
  } else if (renderer == RendererChoice::kAuto || solver == SolverChoice::kAuto) {
    gl_ = HeadlessGl::open(GlKind::kHardware);
  }
  if (renderer == RendererChoice::kGl && !gl_)
    throw Error("OpenGL is not available here; --renderer cpu draws the same picture");
  if (!device_) device_ = choose_device(solver, gl_.get());
  control_->use(device_);
  const bool on_gpu = device_ && runs_on_gpu(options.params);
  if (!on_gpu && options.params.particles > most_particles_in_memory())
    throw Error(too_many_for_memory(options.params.particles));
}

std::unique_ptr<Solver> Offscreen::make_solver() const {
  if (!device_) return make_cpu_solver(options_.seed);
  // A film that was asked of the GPU is not quietly finished by another solver.
  if (options_.solver == SolverChoice::kGpu && runs_on_gpu(options_.params))
    return make_gpu_solver(device_, options_.seed);
  return make_switching_solver(control_, options_.seed);
}

void Offscreen::report() const {
  for (const std::string& line : control_->take_lines()) print_message(line);
}

const ColourPicture& Offscreen::draw(const Snapshot& snapshot, Size size) {
  if (picture_.size != size) picture_ = ColourPicture(size);
  const float aspect = snapshot.aspect;
  const Framing framing = snapshot.stats.pour && !options_.fill
                              ? box_in_frame(aspect, Framing{size})
                              : frame_box(aspect, size, options_.fill ? filling(aspect, size) : Camera{});
  const Scene scene{snapshot, 1, options_.params, framing};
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
