#pragma once

#include <string>
#include <vector>

#include "params/params.hpp"
#include "ui/status.hpp"

namespace sandreel {

constexpr int kPanelWidth = 300;

/// The controls of every parameter, made from the parameter table, along the window's right edge.
class Panel {
 public:
  Panel();

  /// Edits `params` as the user moves a control.
  void draw(const Status& status, Params& params);

 private:
  struct Preset {
    std::string name;
    Params params;
  };

  void draw_presets(Params& params) const;

  std::vector<Preset> presets_;
  Status status_;
  double status_due_ = 0;
  float status_height_ = 0;
};

}  // namespace sandreel
