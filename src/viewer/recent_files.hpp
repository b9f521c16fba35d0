#pragma once

#include <span>
#include <string>
#include <vector>

#include "viewer/messages.hpp"

namespace sandreel {

/// The videos that were opened last, kept in the user's settings file. Where that cannot be written, the
/// list lasts as long as the window.
class RecentFiles {
 public:
  explicit RecentFiles(Messages& messages);

  void add(const std::string& path);

  /// The newest first.
  [[nodiscard]] std::span<const std::string> paths() const { return paths_; }

 private:
  Messages& messages_;
  std::vector<std::string> paths_;
};

}  // namespace sandreel
