#pragma once

#include <span>
#include <vector>

#include "snapshot/snapshot.hpp"

namespace sandreel {

/// Two particles that touch, by their indices.
struct Contact {
  int first;
  int second;
  float overlap;  ///< Over the sum of their radii.
};

/// Every pair that touches, once. Both are held, or both heaped. It is for display: the kernels keep no such
/// list.
std::vector<Contact> find_contacts(std::span<const Particle> particles);

}  // namespace sandreel
