#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "document/document.hpp"
#include "viewer/auto_count.hpp"
#include "viewer/opener.hpp"
#include "viewer/playback.hpp"
#include "viewer/viewer.hpp"

namespace sandreel {

/// With the files of each folder in its place. A folder that has none is left out with a message, unless
/// nothing is left: that throws Error.
InputList with_folders_listed(InputList list, Messages& messages);

/// Decides which input plays next, opens it, and hands it to the document and the playback. One that fails is
/// skipped, with a message.
class Playlist {
 public:
  /// The viewer's own.
  struct Parts {
    const PlayOptions& options;
    Document& document;
    Playback& playback;
    AutoCount& count;
    Messages& messages;
    std::function<void()> on_switch;  ///< Called when another input has begun.
  };

  explicit Playlist(Parts parts) : parts_(std::move(parts)), opener_(parts_.messages) {}

  /// Plays what the command line named. Without its `video`, the window is blank while that loads. Any
  /// `microphone` is the sound of all that plays, until a song is given.
  void start(std::optional<Video> video, std::shared_ptr<Microphone> microphone,
             const PlayControls& controls);

  /// It becomes the document's source once one of it can be played. Throws Error.
  void open(const InputList& list, double position = 0);

  /// The same for what the user brings to the window, which may join what is on show.
  void bring(InputList list);

  /// Plays the same still or title without the song that has joined it.
  void remove_song();

  /// Goes `by` 1 or -1 from what plays, or from what is being opened. Returns false if nothing lies there.
  bool skip(int by);
  void cancel();

  /// Call it often: it goes on to the next when one has ended. Returns false when the window is to close, as
  /// --exit-at-end asks. Throws Error if what the command line named cannot be played at all.
  bool poll(bool ever_shown);

  [[nodiscard]] bool idle() const { return !attempt_ && !joining_.valid(); }
  [[nodiscard]] std::optional<std::string> loading() const { return opener_.loading(); }

 private:
  struct Attempt {
    InputList list;
    int direction;
    int left;  ///< To try after this one.
    double position = 0;
  };

  void begin(Attempt attempt);
  bool take_opened();
  void switch_to(Input input, InputList list, double position, PlayControls controls);

  Parts parts_;
  Opener opener_;
  std::shared_ptr<Microphone> microphone_;
  std::future<InputList> joining_;
  std::optional<Attempt> attempt_;
  std::set<std::string> skipped_;  ///< So that a list that loops names each fault once.
  bool saw_end_ = false;           ///< Of the current input.
  bool first_is_due_ = true;       ///< The user has opened nothing in the window yet.
};

}  // namespace sandreel
