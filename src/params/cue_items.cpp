#include "params/cue_items.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <map>

#include "params/transitions.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

bool holds(const CueItem& item, const Cue& cue, int index) {
  return item.take == 0 ? index == item.index : cue.take == item.take;
}

double nearest_millisecond(double seconds) { return std::max(std::round(seconds * 1000) / 1000, 0.0); }

}  // namespace

std::vector<CueItem> items_of(const Cues& cues) {
  std::vector<CueItem> items;
  std::map<int, std::size_t> takes;
  for (int index = 0; index < count_of(cues.list()); ++index) {
    const Cue& cue = cues.list()[index];
    if (cue.take == 0) {
      items.push_back({index, 0, cue.at, cue.at + cue.over, cue.transition});
      continue;
    }
    if (takes.emplace(cue.take, items.size()).second) items.push_back({index, cue.take, cue.at});
    items[takes[cue.take]].end = cue.at + cue.over;
  }
  return items;
}

Cues moved_to(const Cues& cues, const CueItem& item, double start) {
  return cues.edited([&](std::vector<Cue>& all) {
    for (int index = 0; index < count_of(all); ++index) {
      if (holds(item, all[index], index))
        all[index].at = nearest_millisecond(all[index].at - item.start + start);
    }
  });
}

Cues without(const Cues& cues, const CueItem& item) {
  return cues.edited([&](std::vector<Cue>& all) {
    std::erase_if(all, [&](const Cue& cue) { return holds(item, cue, static_cast<int>(&cue - all.data())); });
  });
}

Cues with_length(const Cues& cues, const CueItem& item, double seconds) {
  assert(item.take == 0);
  return cues.edited([&](std::vector<Cue>& all) {
    Cue& cue = all[item.index];
    cue.over =
        std::max(nearest_millisecond(seconds), cue.transition == Transition::kNone ? 0 : kShortestTransition);
  });
}

Cues with_transition(const Cues& cues, const CueItem& item, Transition kind) {
  assert(item.take == 0);
  return cues.edited([&](std::vector<Cue>& all) {
    Cue& cue = all[item.index];
    cue.transition = kind;
    if (kind != Transition::kNone && cue.over < kShortestTransition) cue.over = kTransitionSeconds;
  });
}

Cues with_transition_at(const Cues& cues, double time, Transition kind, double limit) {
  assert(kind != Transition::kNone);
  const double at = nearest_millisecond(time);
  for (const CueItem& item : items_of(cues)) {
    if (item.start == at && item.transition != Transition::kNone) return with_transition(cues, item, kind);
  }
  const double room = nearest_millisecond(std::min(limit - at, kTransitionSeconds));
  return cues.edited([&](std::vector<Cue>& all) {
    all.push_back(
        {.at = at, .over = room < kShortestTransition ? kTransitionSeconds : room, .transition = kind});
  });
}

}  // namespace sandreel
