#pragma once

#include <cstddef>

namespace sandreel {

/// Decides how much of the work of a step there is time for, from what recent steps have cost.
class Governor {
 public:
  /// All in wall seconds: a step took `cost`, covers `length`, and was ready `slack` before it was due.
  void observe(double cost, double length, double slack);

  /// The fraction of the substeps and wind updates to do: 1 unless the machine cannot keep up.
  [[nodiscard]] float effort() const;

  /// What a step at the present effort would have cost at full effort, over what it did.
  [[nodiscard]] double savings() const;

 private:
  std::size_t level_ = 0;
  double load_ = 0;  ///< Smoothed cost over length.
  double since_change_ = 0;
};

}  // namespace sandreel
