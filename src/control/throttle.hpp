#pragma once

#include <vector>

#include "control/inbox.hpp"
#include "control/request.hpp"

namespace sandreel {

/// Turns requests into no more edits than the window can bear.
class Throttle {
 public:
  /// Values that come together are set in one edit. Presets and blasts beyond their rates are dropped.
  std::vector<Edit> edits_for(const std::vector<Request>& requests, double wall, Dropped& dropped);

 private:
  /// A token bucket, which holds a second's worth.
  struct Allowance {
    double per_second;
    double left = per_second;
    double counted_at = 0;

    bool take(double wall);
  };

  Allowance presets_{8};
  Allowance blasts_{30};  ///< And balls.
};

}  // namespace sandreel
