#pragma once

#include <memory>
#include <tuple>
#include <vector>

#include "engine/scheduler.hpp"
#include "engine/target_cache.hpp"
#include "field/demand.hpp"

namespace sandreel {

/// Turns the coming frames into demands for sand, and remembers them from step to step.
class Forecast {
 public:
  std::vector<Demand> demands_for(const StepInput& input, const TargetCache& targets);

 private:
  struct Entry {
    std::shared_ptr<const GreyPicture> picture;
    std::shared_ptr<const Target> target;
    std::shared_ptr<const Target> before;  ///< The target that `amount` starts from.
    std::shared_ptr<const Grid> amount;
  };

  /// What changes a target most.
  using Rule = std::tuple<bool, bool, bool, float>;

  std::vector<Entry> entries_;
  Rule rule_;
};

}  // namespace sandreel
