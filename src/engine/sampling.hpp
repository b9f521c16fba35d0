#pragma once

#include <glm/vec2.hpp>

#include <optional>

#include "snapshot/sample.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// With no `centre`, it is taken where grains collide most, near a surface that a ball can reach. It reads
/// only some thousands of the particles.
Sample take_sample(const Snapshot& snapshot, std::optional<glm::vec2> centre);

}  // namespace sandreel
