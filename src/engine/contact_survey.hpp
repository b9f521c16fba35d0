#pragma once

#include <vector>

#include "snapshot/snapshot.hpp"

namespace sandreel {

/// Two particles of a snapshot that touch, by their indices.
struct Touch {
  int first;
  int second;
  float overlap;  ///< Over the sum of their radii.
};

/// Every pair that touches, once. The solver keeps no such list, so this is only for showing.
std::vector<Touch> survey_contacts(const Snapshot& snapshot);

}  // namespace sandreel
