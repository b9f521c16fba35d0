#pragma once

#include <optional>
#include <variant>

#include "dem/stir.hpp"
#include "film/options.hpp"
#include "viewer/viewer.hpp"

namespace sandreel {

struct BenchOptions {
  Stir scene;
  int steps = 2000;
  std::optional<int> threads;
  SolverChoice solver = SolverChoice::kCpu;
  bool json = false;
};

/// A checked command line. `sandreel params` needs only the parameters.
using Options = std::variant<PlayOptions, RenderOptions, BenchOptions, Params>;

/// Returns nothing if the call asked for help or the version, which it has then printed.
/// Throws UsageError for a wrong call, and Error for a bad preset file.
std::optional<Options> parse_options(int argc, const char* const* argv);

/// `sandreel render`: simulates every frame, and writes a video, a dump or both.
void render(RenderOptions options);

/// `sandreel bench`: times the solver on the stir scene, and prints the result.
void bench(const BenchOptions& options);

}  // namespace sandreel
