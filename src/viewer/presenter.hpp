#pragma once

#include <functional>

#include "document/document.hpp"
#include "film/capture.hpp"
#include "viewer/painter.hpp"
#include "viewer/play_log.hpp"
#include "viewer/playback.hpp"
#include "viewer/stand_in.hpp"

namespace sandreel {

/// Puts each drawn picture on the screen, and logs it. A compositor may make a covered window wait a second
/// for each swap, which files cannot, so they are then fed from another thread.
class Presenter {
 public:
  /// The viewer's own.
  struct Parts {
    const PlayOptions& options;
    Window& window;
    Painter& painter;
    Playback& playback;
    PlayLog& log;
    Recordings& recordings;
    const Document& document;
    const Layout& layout;
  };

  explicit Presenter(const Parts& parts) : parts_(parts) {}

  /// Drawing began at the wall time `drawn_at`.
  void present(const Moment& moment, double drawn_at);
  void log_due_frames() const;

  /// Makes a call that the desktop may hold up. If it takes longer than is usual, files are fed meanwhile.
  void wait_for_desktop(const std::function<void()>& call, double usual_seconds);

  /// For a screenshot or a recording.
  [[nodiscard]] DrawnPicture describe(const Moment& moment, double wall,
                                      std::function<ColourPicture(bool)> read_pixels) const;

 private:
  void note_shown(const Moment& moment, double wall) const;
  void play_unseen();

  Parts parts_;
  bool stood_in_ = false;  ///< During the last swap.
  bool covered_ = false;   ///< Whether the last swap was slow.
  DisplayTiming unseen_timing_{};
  StandIn stand_in_{[this] { play_unseen(); }};
};

}  // namespace sandreel
