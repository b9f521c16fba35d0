#pragma once
// Openings and closings: their names, and how far they have come at any time of a show.

#include <array>
#include <string_view>

#include "params/params.hpp"

namespace sandreel {

/// Of the `opening` parameter's, and of a cue's with no `over`.
constexpr double kTransitionSeconds = 2;
constexpr double kShortestTransition = 0.2;

inline constexpr std::array kOpenings{Transition::kPour, Transition::kHeap};
inline constexpr std::array kClosings{Transition::kFall, Transition::kBlow, Transition::kWipe};

inline bool opens(Transition kind) { return kind == Transition::kPour || kind == Transition::kHeap; }

/// As in a file: its key, which is "opening" or "closing", and its value.
std::string_view key_of(Transition kind);
std::string_view name_of(Transition kind);

/// How far one has come. Times are in seconds.
struct TransitionState {
  Transition kind = Transition::kNone;
  double began = 0;
  double length = kTransitionSeconds;
  double seconds = 0;
  bool first = false;  ///< Nothing comes before it, so a heap can lie ready.

  explicit operator bool() const { return kind != Transition::kNone; }
  [[nodiscard]] double part() const { return seconds / length; }
};

struct Transitions {
  TransitionState opening;  ///< While one is under way. It goes on under a closing that comes too soon.
  TransitionState closing;  ///< From its start until the next opening.

  [[nodiscard]] bool closed() const { return closing && closing.seconds >= closing.length; }
};

/// The `opening` parameter acts as a cue at `start`, where playing began, unless a cue has opened or closed
/// the picture by then. If the first such cue is an opening, the picture is empty until it. Opening an open
/// picture, or closing a closed one, does nothing.
Transitions transitions_at(const Params& show, double time, double start = 0);

constexpr double kStillSeconds = 5;

/// How long a still picture with no sound lasts from `start` on: that long, or until its last cue is done.
double still_seconds(const Params& show, double start = 0);

}  // namespace sandreel
