#pragma once

namespace sandreel {

/// Bytes.
double physical_memory();

}  // namespace sandreel
