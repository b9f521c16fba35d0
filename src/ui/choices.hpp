#pragma once

#include <vector>

#include "params/params.hpp"
#include "snapshot/views.hpp"
#include "ui/command.hpp"
#include "ui/status.hpp"

namespace sandreel {

/// What to export. A 0 leaves the matter to the video, or to the default of `sandreel render`.
struct ExportChoice {
  const char* extension = ".mp4";
  float aspect = 0;
  bool fill = false;
  int short_side = 0;
  int fps = 0;
  int quality = 0;
  int megabytes = 0;
};

/// All that the controls edit in place.
struct Choices {
  Params params;
  Views views{};
  ExportChoice film{};
  bool record_panel = false;
};

/// What each part of the controls is drawn from, and acts on.
struct Form {
  const Status& status;
  Choices& choices;
  std::vector<Command>& commands;

  void send(Action action, double value = 0) const { commands.push_back({action, value}); }
  void send(Action action, std::string text) const { commands.push_back({action, 0, std::move(text)}); }
};

}  // namespace sandreel
