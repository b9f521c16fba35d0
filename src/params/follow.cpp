#include "params/follow.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>
#include <charconv>
#include <cmath>

#include "params/params.hpp"
#include "params/slider_scale.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {

std::string name_of(const FollowSource& source) {
  if (const auto* knob = std::get_if<Knob>(&source)) return fmt::format("cc {}", knob->number);
  return kSignalNames.at(static_cast<std::size_t>(std::get<Signal>(source)));
}

FollowSource parse_follow_source(std::string_view text) {
  const std::string word = plain_word(text);
  if (const auto* found = std::ranges::find(kSignalNames, word); found != kSignalNames.end())
    return static_cast<Signal>(found - kSignalNames.begin());
  if (word.starts_with("cc")) {
    // Copied text may have a no-break space.
    const char* digits = word.data() + std::min(word.find_first_not_of(" \u00A0", 2), word.size());
    const char* end = word.data() + word.size();
    int number = -1;
    if (std::from_chars(digits, end, number).ptr == end && number >= 0 && number <= kMidiMax)
      return Knob{number};
  }
  throw UsageError(fmt::format(R"(from: must be one of {}, or a knob from "cc 0" to "cc {}", not '{}')",
                               fmt::join(kSignalNames, ", "), kMidiMax, text));
}

bool follows_sound(const Follows& follows) {
  return std::ranges::any_of(
      follows, [](const auto& each) { return std::holds_alternative<Signal>(each.second.from); });
}

bool follows_slowly(const ParamSpec& spec) {
  constexpr std::array<std::string_view, 4> kSizing{"particles", "packing", "size_spread", "cell_size"};
  return std::ranges::count(kSizing, spec.name) > 0;
}

double value_in_range(const ParamSpec& spec, const Follow& follow, double own, double amount) {
  assert(spec.is_number() && amount >= 0 && amount <= 1);
  const SliderScale scale(spec);
  const double moved = std::holds_alternative<Signal>(follow.from)
                           ? scale.fraction_of(own) - scale.fraction_of(follow.base)
                           : 0;
  return scale.value_at(
      std::lerp(scale.fraction_of(follow.range[0]), scale.fraction_of(follow.range[1]), amount) + moved);
}

double followed_value(const ParamSpec& spec, const Follow& follow, double own, const Signals& signals) {
  const auto* signal = std::get_if<Signal>(&follow.from);
  if (signal == nullptr) return own;
  const SignalValues& values = follows_slowly(spec) ? signals.slow : signals.quick;
  return value_in_range(spec, follow, own, values.at(static_cast<std::size_t>(*signal)));
}

}  // namespace sandreel
