#pragma once

#include "job/options.hpp"

namespace sandreel {

/// Times the solver on the stir scene, and prints the result. Throws Error.
void bench(const Options& options);

}  // namespace sandreel
