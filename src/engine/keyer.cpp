#include "engine/keyer.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>

#include "engine/matte.hpp"
#include "params/colours.hpp"

namespace sandreel {

Frame FrameKeyer::keyed(Frame frame, KeyColour key) {
  // What is transparent is black too, but is no bar; and a green sticker is no screen.
  frame.bars = frame.shape ? glm::ivec2(0) : bars_.observe(*frame.picture, frame.time);
  if (key == KeyColour::kNone || !frame.colour) return frame;
  std::optional<glm::vec3> ground =
      frame.shape ? std::nullopt : screen_.observe(*frame.colour, frame.bars / 2);
  if (key != KeyColour::kAuto) {
    // No real screen is as pure as the colour that people name for it.
    const glm::vec3 named = unpack(static_cast<std::uint32_t>(key));
    if (!ground || !same_hue(*ground, named)) ground = named;
  }
  return ground ? without_ground(frame, *ground) : frame;
}

void Keyer::apply(KeyColour key, Frame& frame) {
  if (!frame.picture) return;
  auto entry = std::ranges::find_if(
      entries_, [&](const Entry& each) { return each.original == frame.picture && each.key == key; });
  if (entry == entries_.end()) {
    const auto later =
        std::ranges::upper_bound(entries_, frame.time, {}, [](const Entry& each) { return each.frame.time; });
    FrameKeyer keyer;
    if (!entries_.empty()) keyer = (later == entries_.begin() ? later : std::prev(later))->after;
    Frame made = keyer.keyed(frame, key);
    entry = entries_.insert(later, {frame.picture, key, std::move(made), keyer, true});
  }
  entry->used = true;
  const double time = frame.time;
  frame = entry->frame;
  frame.time = time;
}

StepInput Keyer::keyed(StepInput input) {
  if (input.restart || input.new_source) entries_.clear();
  for (Entry& entry : entries_) entry.used = false;
  apply(input.params.key, input.from);
  apply(input.params.key, input.to);
  for (Frame& frame : input.coming) apply(input.params.key, frame);
  std::erase_if(entries_, [](const Entry& entry) { return !entry.used; });
  return input;
}

}  // namespace sandreel
