#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <variant>

#include "params/signals.hpp"

namespace sandreel {

struct ParamSpec;

/// MIDI's numbers for controllers, and their values, run from 0 to this.
constexpr int kMidiMax = 127;

/// A MIDI controller, on any channel.
struct Knob {
  int number = 0;
  bool operator==(const Knob&) const = default;
};

using FollowSource = std::variant<Signal, Knob>;

/// How one number follows a signal or a knob. A knob sets the number, as its slider does. A signal goes over
/// the number's own value, and whatever moves that, such as a slider, a cue or a take, moves the range too.
struct Follow {
  FollowSource from;
  std::array<double, 2> range{};  ///< The number at nothing, and at the most.
  double base = 0;                ///< The own value at which a signal has just this range.

  bool operator==(const Follow&) const = default;
};

/// By the rows of their numbers in the table of parameters.
using Follows = std::map<int, Follow>;

/// As "bass" or "cc 7".
std::string name_of(const FollowSource& source);

/// Throws UsageError.
FollowSource parse_follow_source(std::string_view text);

bool follows_sound(const Follows& follows);

/// Whether it follows only the slow envelopes, as each change of it resizes every grain and the solver's
/// grid.
bool follows_slowly(const ParamSpec& spec);

/// The number so far through its range, from 0 to 1, while its own value is `own`.
double value_in_range(const ParamSpec& spec, const Follow& follow, double own, double amount);

/// The number as it is played. For a knob, that is `own`.
double followed_value(const ParamSpec& spec, const Follow& follow, double own, const Signals& signals);

}  // namespace sandreel
