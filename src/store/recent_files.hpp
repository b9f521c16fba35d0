#pragma once

#include <filesystem>
#include <future>
#include <span>
#include <string>
#include <vector>

#include "support/messages.hpp"

namespace sandreel {

/// The videos that were opened last, kept in the user's settings file. Where that cannot be written, the
/// list lasts as long as the window.
class RecentFiles {
 public:
  explicit RecentFiles(Messages& messages);

  /// The file is written in the background.
  void add(const std::filesystem::path& path);

  /// Takes in the result of that if it has come; or waits for it.
  void update();
  void finish();

  /// The newest first.
  [[nodiscard]] std::span<const std::filesystem::path> paths() const { return paths_; }

 private:
  struct Saved {
    std::vector<std::filesystem::path> paths;
    std::string notice;
  };

  static Saved save(std::vector<std::filesystem::path> paths);

  Messages& messages_;
  std::vector<std::filesystem::path> paths_;
  std::future<Saved> saving_;
};

}  // namespace sandreel
