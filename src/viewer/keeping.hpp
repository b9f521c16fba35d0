#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include "document/document.hpp"
#include "document/preset_watch.hpp"
#include "ui/status.hpp"
#include "viewer/viewer.hpp"

namespace sandreel {

/// The user's work between windows: offers what the last one left, and sees that this one's is kept.
class Keeping {
 public:
  Keeping(const PlayOptions& options, Document& document);

  /// Call it often. Throws Error if the preset's file has changed, and cannot be read.
  void poll(double wall);

  /// The last session, if that is on offer; then it no longer is.
  std::optional<Session> take_offer() { return std::exchange(offered_, std::nullopt); }

  /// The user has asked to quit. Returns false if the work cannot be saved, there or in any `other_folder`;
  /// they are then asked what to do, until they `stay` or `give_up`.
  bool may_quit(const std::string& other_folder);
  void stay() { failure_.reset(); }
  void give_up() { gives_up_ = true; }

  /// After a signal or a failure there is no one to ask, so the other folder is the working one. Throws
  /// Error.
  void finish();

  void describe(Status& status) const;

 private:
  Document& document_;
  PresetWatch watch_;
  std::optional<Session> offered_;
  std::optional<std::filesystem::path> left_unsaved_;
  std::optional<std::string> failure_;
  bool gives_up_ = false;
};

}  // namespace sandreel
