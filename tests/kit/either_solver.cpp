#include "kit/either_solver.hpp"

#include <cstdlib>
#include <string_view>

#include "gpu/gpu_solver.hpp"
#include "platform/headless_gl.hpp"

namespace sandreel::test {

bool on_gpu() {
  const char* solver = std::getenv("SANDREEL_TEST_SOLVER");  // NOLINT(concurrency-mt-unsafe)
  return solver != nullptr && std::string_view(solver) == "gpu";
}

// Neither is ever destroyed, since a driver's own handlers at exit may come first.
const HeadlessGl& test_context() {
  static const HeadlessGl* const context = open_headless_gl(GlKind::kSoftware).release();
  if (context == nullptr) throw Error("EGL offers no OpenGL here");
  return *context;
}

const std::shared_ptr<Device>& test_device() {
  static const auto* const device = new auto(std::make_shared<Device>(test_context().share()));
  return *device;
}

std::unique_ptr<Solver> make_test_solver(std::uint64_t seed) {
  return on_gpu() ? make_gpu_solver(test_device(), seed) : make_cpu_solver(seed);
}

}  // namespace sandreel::test
