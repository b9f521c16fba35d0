#pragma once

#include <string>

#include "ui/context.hpp"

namespace sandreel {

/// The MIDI device and what it has learned, the OSC port, and the count of dropped messages, under a heading.
void draw_controllers(const UiContext& ui);

/// "Learn" for a slider. It offers the devices if none is chosen.
void draw_knob_learning(const ParamSpec& spec, const UiContext& ui);

/// Gives the last item, which picks this preset, a menu with "Learn" on the right button.
void offer_pad_learning(const std::string& preset, const UiContext& ui);

/// Call it once the controls are drawn: "Learn" waits only while its menu is open.
void end_unseen_learning(const UiContext& ui);

}  // namespace sandreel
