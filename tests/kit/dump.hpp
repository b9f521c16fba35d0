#pragma once

#include <string>
#include <vector>

#include "kit/readback.hpp"

namespace sandreel::test {

/// Reads a LAMMPS text dump strictly. Throws if it is not as documented.
std::vector<Readback> parse_dump(const std::string& text);

/// Weighted by area.
glm::vec2 centre_of(const Readback& snapshot);

}  // namespace sandreel::test
