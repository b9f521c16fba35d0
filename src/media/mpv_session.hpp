#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "media/raw_picture.hpp"
#include "media/video.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// One libmpv instance, with safe options, that plays one video's sound and renders its frames to
/// memory on a thread of its own.
class MpvSession {
 public:
  /// Called on the render thread with each new frame. It must not call back into the session.
  using FrameHandler = std::function<void(const RawPicture&)>;

  /// Loads the video, paused at `start`. `size` is that of the frames which `filters` make.
  MpvSession(const Video& video, Size size, double start, const std::string& filters, FrameHandler on_frame);
  MpvSession(const MpvSession&) = delete;
  MpvSession& operator=(const MpvSession&) = delete;
  ~MpvSession();

  /// Changes the filters and seeks in one go, so that no frame from before passes the new filters.
  void seek(double time, const std::string& filters);

  void set(const char* property, const std::string& value);
  [[nodiscard]] std::optional<double> number(const char* property) const;
  [[nodiscard]] std::string text(const char* property) const;

  /// Waits for up to `seconds`, or until `wake`. Returns the cause if mpv has closed the file.
  std::optional<std::string> wait(double seconds);
  void wake();

 private:
  struct Handles;

  void render_frames(Size size, const FrameHandler& on_frame);
  void announce_update();
  void await_update();

  ByteSource bytes_;
  // Not a std::counting_semaphore: GCC 12's can miss a release and never wake.
  std::mutex update_lock_;
  std::condition_variable updated_;
  bool update_pending_ = false;
  std::atomic<bool> stopping_ = false;
  std::unique_ptr<Handles> handles_;
  std::thread renderer_;
};

}  // namespace sandreel
