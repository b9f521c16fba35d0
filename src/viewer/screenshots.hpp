#pragma once

#include <cstdint>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "viewer/messages.hpp"
#include "viewer/shown.hpp"

namespace sandreel {

/// Saves what the window shows as PNG files. It never makes the window wait for one.
class Screenshots {
 public:
  Screenshots(std::uint64_t seed, Messages& messages) : seed_(seed), messages_(messages) {}

  /// It takes effect with the next picture.
  void ask(bool whole_window) { asked_ = whole_window; }
  [[nodiscard]] bool asked() const { return asked_.has_value(); }
  void take(const Shown& shown);

  /// Tells of the files that have been finished.
  void update();
  /// Waits for all of them.
  void finish();

 private:
  void save(const Shown& shown, bool whole_window);

  std::uint64_t seed_;
  Messages& messages_;
  std::optional<bool> asked_;
  std::vector<std::future<std::string>> saving_;
};

}  // namespace sandreel
