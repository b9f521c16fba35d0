#pragma once

#include <mpv/client.h>
#include <mpv/render.h>
#include <mpv/stream_cb.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <variant>

#include "support/channel.hpp"
#include "support/owned.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// One libmpv instance, with safe options, that plays a stream's sound and renders its frames to
/// memory on a thread of its own. But for `wake`, all calls come from one thread.
class MpvSession {
 public:
  /// Called on the render thread with each new frame. It must not throw, or call back into the session.
  using FrameHandler = std::function<void(const std::uint8_t* pixels, std::ptrdiff_t stride)>;

  /// Gives the next bytes of a NUT stream, on one of libmpv's threads: their number, or 0 at the end. It must
  /// not throw.
  using Reader = std::function<std::size_t(std::span<char>)>;

  /// It starts paused, with nothing to play. `size` is that of the frames in every stream.
  MpvSession(Size size, FrameHandler on_frame);
  ~MpvSession() { updates_.close(); }

  /// Plays a stream in place of the last.
  void load(Reader reader);
  void stop();

  /// Whether the properties are those of the last stream yet.
  [[nodiscard]] bool loaded() const { return text("path") == address_; }

  /// Does nothing if that value was the last to be set.
  void set(const char* property, const std::string& value);
  [[nodiscard]] std::optional<double> number(const char* property) const;
  [[nodiscard]] std::string text(const char* property) const;

  /// Waits for up to `seconds`, or until `wake`. Returns why mpv has closed the last stream, if it has.
  std::optional<std::string> wait(double seconds);
  void wake() { mpv_wakeup(core_.get()); }

 private:
  int open_stream(std::string_view address, mpv_stream_cb_info& info);
  void render_frames(Size size, const FrameHandler& on_frame);

  std::mutex stream_lock_;
  Reader reader_;
  std::string address_;     ///< Of the last stream. The session's own thread may read it without the lock.
  std::int64_t entry_ = 0;  ///< Of the last stream: mpv numbers them from 1.
  std::map<std::string, std::string> properties_;

  Channel<std::monostate> updates_;
  Owned<mpv_handle, mpv_terminate_destroy> core_{mpv_create()};
  Owned<mpv_render_context, mpv_render_context_free> renderer_;  ///< It must be freed before the core.
  std::jthread render_thread_;
};

}  // namespace sandreel
