#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace sandreel {

/// The desktop's own dialog for files: on Linux, the XDG portal's. The window plays on while it is open.
class DesktopDialog {
 public:
  enum class Kind { kOpen, kSave };

  struct Request {
    Kind kind;
    std::string title;
    std::filesystem::path folder{};  ///< Where to save, and under what name.
    std::string name{};
  };

  struct Answer {
    Kind kind;
    bool shown = false;                          ///< If not, the desktop has no such dialog.
    std::vector<std::filesystem::path> paths{};  ///< None if the user cancelled.
  };

  /// It closes any earlier one. Returns false at once if there is no desktop to ask.
  bool show(const Request& request);

  /// Each answer is returned once.
  std::optional<Answer> poll();

 private:
  struct Call;

  std::shared_ptr<Call> call_;
};

}  // namespace sandreel
