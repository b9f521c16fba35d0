#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "support/messages.hpp"

namespace sandreel {

/// The videos that were opened last, kept in the user's settings file. Where that cannot be written, the
/// list lasts as long as the window.
class RecentFiles {
 public:
  explicit RecentFiles(Messages& messages);

  void add(const std::filesystem::path& path);

  /// The newest first.
  [[nodiscard]] std::span<const std::filesystem::path> paths() const { return paths_; }

 private:
  Messages& messages_;
  std::vector<std::filesystem::path> paths_;
};

}  // namespace sandreel
