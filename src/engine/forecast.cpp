#include "engine/forecast.hpp"

#include <algorithm>
#include <utility>

#include "support/numeric.hpp"

namespace sandreel {

std::vector<Demand> Forecast::demands_for(const StepInput& input, const TargetCache& targets) {
  const Rule rule{targets.draws_tones(), input.params.invert, input.params.auto_threshold,
                  input.params.threshold};
  if (std::exchange(rule_, rule) != rule) entries_.clear();
  const std::vector<Entry> known = std::exchange(entries_, {});
  std::vector<Demand> demands;
  for (const Frame& frame : input.coming) {
    const auto found = std::ranges::find(known, frame.picture, &Entry::picture);
    Entry entry = found != known.end() ? *found : Entry{frame.picture, {}, {}, {}};
    if (!entry.target)
      entry.target =
          std::make_shared<Target>(targets.rough_target_for(frame, input.params, demand_grid(input.aspect)));
    if (!entries_.empty()) {
      if (std::exchange(entry.before, entries_.back().target) != entries_.back().target)
        entry.amount = std::make_shared<Grid>(demand_between(*entry.before, *entry.target));
      // The particles turn to a frame in the step that ends at its time.
      demands.push_back({entry.amount, to_float(frame.time - kReferenceSeconds - input.coming_origin),
                         entry.target->white_fraction});
    }
    entries_.push_back(std::move(entry));
  }
  return demands;
}

}  // namespace sandreel
