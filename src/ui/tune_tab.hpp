#pragma once

#include <string>

#include "ui/choices.hpp"

namespace sandreel {

/// A control for each parameter of the present mode, made from the parameter table.
class TuneTab {
 public:
  void draw(const Form& form);

 private:
  void draw_control(const ParamSpec& spec, const Form& form);
  void draw_number(const ParamSpec& spec, const Form& form);
  void draw_entry(const ParamSpec& spec, const Form& form);

  const ParamSpec* typing_ = nullptr;  ///< The one whose value is being typed.
  std::string typed_;
  bool focus_ = false;
};

}  // namespace sandreel
