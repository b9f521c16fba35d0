#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ui/choices.hpp"
#include "ui/fonts.hpp"

namespace sandreel {

/// Picks a file inside the window, so that it needs no desktop toolkit and the video plays on.
class FileDialog {
 public:
  /// Starts in the folder of the newest recent file, or else the working one.
  explicit FileDialog(std::span<const std::string> recent_files);

  /// Sends Action::kOpen for the file that is picked. Returns false once it is done.
  bool draw(const Form& form, Fonts& fonts);

 private:
  struct Entry {
    bool file;  ///< Folders come first.
    std::string name;

    auto operator<=>(const Entry&) const = default;
  };

  void enter(const std::filesystem::path& folder);

  /// Each returns the path that was clicked, if any.
  static std::string draw_recent(const Form& form, Fonts& fonts);
  std::string draw_entries(Fonts& fonts);

  std::filesystem::path folder_;
  std::vector<Entry> entries_;
  std::string problem_;
  std::string typed_;
  bool entered_ = true;  ///< A folder, since the last draw.
};

}  // namespace sandreel
