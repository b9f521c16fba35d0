#pragma once

#include <filesystem>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace sandreel {

/// The desktop's own dialog for files, through the XDG portal. The window plays on while it is open.
class DesktopDialog {
 public:
  enum class Kind { kOpen, kOpenFolder, kSave };

  struct Request {
    Kind kind;
    std::string title;
    std::string parent;              ///< The portal's name for the window, or empty.
    std::filesystem::path folder{};  ///< Where it starts, if not empty.
    std::string name{};              ///< To save under.
  };

  struct Answer {
    Kind kind;
    bool shown = false;                          ///< If not, the desktop has no such dialog.
    std::vector<std::filesystem::path> paths{};  ///< None if the user cancelled.
  };

  DesktopDialog();
  DesktopDialog(const DesktopDialog&) = delete;
  DesktopDialog& operator=(const DesktopDialog&) = delete;
  ~DesktopDialog();

  /// It closes any earlier one. Returns false at once if there is no session bus to ask.
  bool show(Request request);

  /// Each answer is returned once.
  std::optional<Answer> poll();

 private:
  struct Cancel;

  void close();

  std::unique_ptr<Cancel> cancel_;
  std::future<Answer> answer_;
};

}  // namespace sandreel
