#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <thread>

#include "media/raw_picture.hpp"
#include "support/picture.hpp"

struct mpv_stream_cb_info;

namespace sandreel {

/// One libmpv instance, with safe options, that plays a stream's sound and renders its frames to
/// memory on a thread of its own.
class MpvSession {
 public:
  /// Called on the render thread with each new frame. It must not call back into the session.
  using FrameHandler = std::function<void(const RawPicture&)>;

  /// Gives the next bytes of a NUT stream, on one of libmpv's threads: their number, or 0 at the end.
  using Reader = std::function<std::size_t(std::span<char>)>;

  /// It starts paused, with nothing to play. `size` is that of the frames which the filters will make.
  MpvSession(Size size, int x264_build, FrameHandler on_frame);
  MpvSession(const MpvSession&) = delete;
  MpvSession& operator=(const MpvSession&) = delete;
  ~MpvSession();

  /// Plays a stream in place of the last. None of that one's frames passes the new filters.
  void load(Reader reader, const std::string& filters);

  /// Whether the properties are those of the last stream yet.
  [[nodiscard]] bool loaded() const;

  void set(const char* property, const std::string& value);
  [[nodiscard]] std::optional<double> number(const char* property) const;
  [[nodiscard]] std::string text(const char* property) const;

  struct Events {
    std::optional<std::string> closed;  ///< Why mpv has closed the last stream, if it has.
    bool decoding_failed = false;       ///< For some picture.
  };

  /// Waits for up to `seconds`, or until `wake`. Rethrows a failure of the render thread or of a Reader.
  Events wait(double seconds);
  void wake();

 private:
  struct Handles;
  struct Stream;

  int open_stream(std::string_view address, mpv_stream_cb_info& info);
  void fail();

  void render_frames(Size size, const FrameHandler& on_frame);
  void announce_update();
  void await_update();

  std::mutex stream_lock_;
  Reader reader_;
  std::string address_;  ///< Of the last stream. The control thread may read it without the lock.
  std::exception_ptr failure_;
  std::int64_t entry_ = 0;  ///< mpv's number for the last stream.
  long loads_ = 0;

  // Not a std::counting_semaphore: GCC 12's can miss a release and never wake.
  std::mutex update_lock_;
  std::condition_variable updated_;
  bool update_pending_ = false;
  std::atomic<bool> stopping_ = false;
  std::unique_ptr<Handles> handles_;
  std::thread renderer_;
};

}  // namespace sandreel
