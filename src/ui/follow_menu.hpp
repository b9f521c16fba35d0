#pragma once

#include <functional>

#include "ui/context.hpp"

namespace sandreel {

/// For the last item, which is this number's slider. It shows there the range and the live value of a follow,
/// and a right click opens the menu that sets one up, or learns a knob.
void draw_follow(const ParamSpec& spec, const UiContext& ui);

/// Every number that follows, under a heading, as some may not be among those of the present mode.
void draw_following(const UiContext& ui, const std::function<void(const ParamSpec&)>& draw_control);

}  // namespace sandreel
