#include "params/transitions.hpp"

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <span>

namespace sandreel {

std::string_view key_of(Transition kind) {
  assert(kind != Transition::kNone);
  return opens(kind) ? "opening" : "closing";
}

std::string_view name_of(Transition kind) {
  constexpr std::array<std::string_view, 6> kNames{"none", "pour", "heap", "fall", "blow", "wipe"};
  return kNames.at(static_cast<std::size_t>(kind));
}

Transitions transitions_at(const Params& show, double time, double start) {
  const std::span<const Cue> cues = show.cues.list();
  const auto first =
      std::ranges::find_if(cues, [](const Cue& cue) { return cue.transition != Transition::kNone; });
  Transitions now;
  if (first != cues.end() && opens(first->transition)) {
    now.closing = {.kind = Transition::kFall, .began = -2 * kTransitionSeconds};  // long over
  } else if (show.opening != Opening::kFormed && (first == cues.end() || first->at > start)) {
    now.opening = {.kind = show.opening == Opening::kPour ? Transition::kPour : Transition::kHeap,
                   .began = start,
                   .first = true};
  }
  for (auto cue = first; cue != cues.end() && cue->at <= time + kCueTolerance; ++cue) {
    if (cue->transition == Transition::kNone || opens(cue->transition) != static_cast<bool>(now.closing))
      continue;
    const TransitionState next{.kind = cue->transition,
                               .began = cue->at,
                               .length = std::max(cue->over, kShortestTransition),
                               .first = cue == first && cue->at == 0};
    now = opens(next.kind) ? Transitions{next, {}} : Transitions{now.opening, next};
  }
  for (TransitionState* each : {&now.opening, &now.closing})
    each->seconds = std::max(time - each->began, 0.0);
  if (now.opening.seconds >= now.opening.length || now.closed()) now.opening = {};
  return now;
}

double still_seconds(const Params& show, double start) {
  constexpr double kHeld = 1;  // after any cue but a closing, so that what it did is seen
  double seconds = kStillSeconds;
  for (const Cue& cue : show.cues.list()) {
    const bool closes = cue.transition != Transition::kNone && !opens(cue.transition);
    seconds = std::max(seconds, cue.at + cue.over + (closes ? 0 : kHeld) - start);
  }
  return seconds;
}

}  // namespace sandreel
