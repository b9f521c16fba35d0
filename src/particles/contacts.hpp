#pragma once

#include <span>
#include <vector>

#include "snapshot/sample.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// Every pair that touches, once. Both are held, or both heaped. It is for display: the kernels keep no such
/// list.
std::vector<Contact> find_contacts(std::span<const Particle> particles);

}  // namespace sandreel
