#pragma once

#include <filesystem>
#include <future>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/messages.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// What the user's settings file keeps from one run to the next: the videos that were opened last, the
/// window's size and the volume. Where it cannot be written, they last as long as the window.
class UserSettings {
 public:
  explicit UserSettings(Messages& messages);

  /// The file is written in the background.
  void add_recent(const std::filesystem::path& path);

  /// Takes in the result of that if it has come; or waits for it.
  void update();
  void finish();

  /// The newest first.
  [[nodiscard]] std::span<const std::filesystem::path> recent() const { return paths_; }

  /// Both are as the file had them at the start.
  [[nodiscard]] std::optional<Size> window() const { return window_; }
  [[nodiscard]] std::optional<int> volume() const { return volume_; }

  /// Stores those that are given, and waits for that.
  void remember(std::optional<Size> window, std::optional<int> volume);

 private:
  struct Saved {
    std::vector<std::filesystem::path> paths;
    std::string notice;
  };

  static Saved save(std::vector<std::filesystem::path> paths);

  Messages& messages_;
  std::vector<std::filesystem::path> paths_;
  std::optional<Size> window_;
  std::optional<int> volume_;
  std::future<Saved> saving_;
};

}  // namespace sandreel
