#pragma once

#include <string>
#include <vector>

#include "snapshot/snapshot.hpp"

namespace sandreel::test {

/// Reads a LAMMPS text dump strictly. Throws if it is not as documented.
std::vector<Snapshot> parse_dump(const std::string& text);

/// Weighted by area.
glm::vec2 centre_of(const Snapshot& snapshot);

}  // namespace sandreel::test
