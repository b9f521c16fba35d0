#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "params/limits.hpp"

namespace sandreel {

/// Tells the user on standard error about each kind of trouble, once.
class Notices {
 public:
  void tell(std::string_view kind, std::string_view message);
  void report(const Limits& limits);

 private:
  std::set<std::string, std::less<>> told_;
};

}  // namespace sandreel
