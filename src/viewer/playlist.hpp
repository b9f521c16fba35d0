#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "ui/status.hpp"
#include "viewer/opener.hpp"

namespace sandreel {

/// Inputs to play in turn, and a place among them.
struct InputList {
  std::vector<std::filesystem::path> names;
  InputChoices choices{};
  int index = 0;
};

/// With the files of each folder in its place. A folder that has none is left out with a message, unless
/// nothing is left: that throws Error.
InputList list_of(std::span<const std::filesystem::path> names, InputChoices choices, Messages& messages);

/// Decides which input plays next, and opens it. One that fails is skipped, with a message.
class Playlist {
 public:
  Playlist(Messages& messages, bool judges) : messages_(messages), opener_(messages, judges) {}

  /// For what the caller has opened itself. A title or the demo is an empty list.
  void set_current(InputList list);

  /// It becomes the current list once one of it can be played.
  void open(InputList list, const Physics& physics);

  /// Goes `by` 1 or -1 from what plays, or from what is being opened. Returns false if nothing lies there.
  bool skip(int by, bool loops, const Physics& physics);

  void cancel();

  /// Call it often: it goes on to the next when one has ended. Returns an input that is ready. Throws Error
  /// when the last one that could be tried has failed.
  std::optional<Input> poll(const Transport& transport, const Physics& physics);

  /// Whether nothing is being opened.
  [[nodiscard]] bool idle() const { return !attempt_; }
  [[nodiscard]] bool several() const { return current_.names.size() > 1; }

  void describe(Status& status) const;

 private:
  struct Attempt {
    InputList list;
    int direction;
    int left;  ///< To try after this one.
  };

  void begin(Attempt attempt, const Physics& physics);

  Messages& messages_;
  Opener opener_;
  InputList current_;
  std::optional<Attempt> attempt_;
  std::set<std::string> skipped_;  ///< So that a list that loops names each fault once.
  bool saw_end_ = false;           ///< Of the current input.
};

}  // namespace sandreel
