#pragma once

#include <filesystem>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "platform/files.hpp"

namespace sandreel {

/// Notices what other programs and windows do to the user's presets and unsaved shows.
class PresetWatch {
 public:
  struct Listing {
    std::vector<std::string> saved;
    std::vector<std::filesystem::path> unsaved;  ///< The newest first.
  };

  /// Call it often. Returns whether the open preset's file has changed, and is no longer being written.
  bool poll(double wall, const std::optional<std::filesystem::path>& file);

  [[nodiscard]] const Listing& listing() const { return listing_; }

 private:
  static Listing list();

  Listing listing_ = list();
  std::future<Listing> next_listing_;
  std::optional<std::filesystem::path> file_;
  FileStatus loaded_;
  FileStatus last_seen_;
  double polled_at_ = 0;
};

}  // namespace sandreel
