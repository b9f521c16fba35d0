#include "control/throttle.hpp"

#include <algorithm>
#include <utility>
#include <variant>

namespace sandreel {

bool Throttle::Allowance::take(double wall) {
  left = std::min(left + (wall - std::exchange(counted_at, wall)) * per_second, per_second);
  if (left < 1) return false;
  --left;
  return true;
}

std::vector<Edit> Throttle::edits_for(const std::vector<Request>& requests, double wall, Dropped& dropped) {
  std::vector<Edit> edits;
  for (const Request& request : requests) {
    const auto* pick = std::get_if<edit::PickPreset>(&request);
    const auto* use = std::get_if<edit::UseTool>(&request);
    if (const auto* set = std::get_if<edit::Set>(&request)) {
      if (edits.empty() || !std::holds_alternative<edit::Turn>(edits.back()))
        edits.emplace_back(edit::Turn{{}, wall});
      ParamValues values = set->values;
      add_companions(values);  // now, or one that was set just before would stay
      for (const auto& [row, value] : values) std::get<edit::Turn>(edits.back()).values[row] = value;
    } else if (pick != nullptr && presets_.take(wall)) {
      edits.emplace_back(*pick);
    } else if (use != nullptr && (!acts_once(use->event.tool) || blasts_.take(wall))) {
      edits.emplace_back(*use);
    } else {
      dropped.add({1, kFloodCause});
    }
  }
  return edits;
}

}  // namespace sandreel
