#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "platform/cameras.hpp"
#include "platform/input_names.hpp"
#include "ui/context.hpp"
#include "ui/fonts.hpp"

namespace sandreel {

/// The Open button, and its list of all that can be opened.
class OpenMenu {
 public:
  void draw(const UiContext& ui, Fonts& fonts);

 private:
  std::vector<CameraDevice> cameras_;
};

/// Takes a link, a camera or a file inside the window. It stands in for a desktop that has no dialog.
class FileDialog {
 public:
  /// Starts in the folder of the newest recent file, or else the working one.
  explicit FileDialog(std::span<const std::filesystem::path> recent_files);

  /// Sends FileAction::kOpen for what is picked. Returns false once it is done.
  bool draw(const UiContext& ui, Fonts& fonts);

 private:
  struct Entry {
    bool file;
    std::string name;
  };

  /// Puts a folder in the text field.
  void enter(const std::filesystem::path& folder);

  /// Lists the entries of the typed folder whose names contain the rest of the typed text.
  void list();

  /// Each returns the path that was picked, if any.

  std::filesystem::path draw_field();
  std::filesystem::path draw_entries(Fonts& fonts);

  std::vector<CameraDevice> cameras_;
  std::filesystem::path base_;  ///< What a relative path starts from.
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
  int selected_ = -1;
  bool scroll_ = true;  ///< To the selected entry.
  std::string problem_;
  std::string typed_;
  bool focus_ = true;
  int fields_ = 0;  ///< ImGui keeps its own copy of a field's text, so each new text gets a new field.
  double entered_at_ = 0;
};

}  // namespace sandreel
