#include "control/midi_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "params/slider_scale.hpp"
#include "support/error.hpp"

namespace sandreel {
namespace {

constexpr std::string_view kPadMark = "preset ";

ParamValues values_following(const MidiMessage& message, const Follows& follows) {
  ParamValues values;
  if (message.kind != MidiMessage::Kind::kControlChange) return values;
  for (const auto& [row, follow] : follows) {
    if (follow.from == FollowSource(Knob{message.number}))
      values[row] = value_in_range(param_table()[row], follow, 0, message.amount);
  }
  return values;
}

}  // namespace

std::string pad_target(const std::string& preset) { return std::string(kPadMark) + preset; }

std::optional<std::string> MidiMap::control_of(const std::string& target) const {
  const auto tie = std::ranges::find(ties_, target, &Ties::value_type::second);
  return tie == ties_.end() ? std::nullopt : std::optional(tie->first);
}

void MidiMap::forget(const std::string& target) {
  while (const std::optional<std::string> control = control_of(target)) {
    ties_.erase(*control);
    changes_[*control] = "";
  }
}

std::optional<Request> MidiMap::request_for(const MidiMessage& message, const Follows& follows) {
  const bool up = message.amount >= 0.5;
  const bool struck = !message.from_knob() || (up && turned_up_.insert(message.control()).second);
  if (!up) turned_up_.erase(message.control());

  const std::string control = message.control_name();
  if (!learning_.empty() && (learning_.starts_with(kPadMark) ? struck : message.from_knob())) {
    forget(learning_);
    ties_[control] = changes_[control] = std::exchange(learning_, "");
  }

  if (ParamValues values = values_following(message, follows); !values.empty())
    return edit::Set{std::move(values)};
  const auto tie = ties_.find(control);
  if (tie == ties_.end()) return std::nullopt;
  const std::string& target = tie->second;
  if (target.starts_with(kPadMark))
    return struck ? std::optional<Request>(request_preset(target.substr(kPadMark.size()))) : std::nullopt;
  const ParamSpec& spec = find_param(target);
  if (!spec.is_number()) throw Error(fmt::format("{} is tied to {}, which is no number", control, spec.name));
  return edit::Set{{{row_of(spec), SliderScale(spec).tidy_value_at(message.amount)}}};
}

}  // namespace sandreel
