#include "media/mpv_session.hpp"

#include <fmt/format.h>
#include <mpv/client.h>
#include <mpv/render.h>
#include <mpv/stream_cb.h>

#include <algorithm>
#include <array>
#include <utility>

#include "support/error.hpp"
#include "support/owned.hpp"

namespace sandreel {
namespace {

using Option = std::pair<const char*, const char*>;

constexpr std::array kOptions{
    // Nothing but the one file is read, and no setting of the user's own mpv applies.
    Option{"config", "no"}, Option{"load-scripts", "no"}, Option{"ytdl", "no"}, Option{"osc", "no"},
    Option{"load-stats-overlay", "no"}, Option{"load-osd-console", "no"}, Option{"load-auto-profiles", "no"},
    Option{"load-console", "no"}, Option{"load-select", "no"}, Option{"load-positioning", "no"},
    Option{"load-commands", "no"}, Option{"load-context-menu", "no"}, Option{"access-references", "no"},
    Option{"autoload-files", "no"}, Option{"load-unsafe-playlists", "no"}, Option{"resume-playback", "no"},
    Option{"demuxer", "lavf"},
    // Frames come as the filters made them. Rotating one in the software renderer aborts the process.
    Option{"vo", "libmpv"}, Option{"video-rotate", "no"}, Option{"keepaspect", "no"}, Option{"sid", "no"},
    Option{"osd-level", "0"}, Option{"sws-allow-zimg", "no"}, Option{"sws-fast", "yes"},
    Option{"framedrop", "no"}, Option{"hr-seek", "yes"}, Option{"hr-seek-framedrop", "no"},
    Option{"video-timing-offset", "0"},
    // Player handles the end of the file.
    Option{"keep-open", "yes"}, Option{"keep-open-pause", "no"}, Option{"image-display-duration", "inf"},
    Option{"pause", "yes"}, Option{"cache", "no"}, Option{"audio-fallback-to-null", "yes"},
    Option{"audio-client-name", "sandreel"}};

void check(int result, std::string_view what) {
  if (result < 0) throw Error(fmt::format("libmpv cannot {}: {}", what, mpv_error_string(result)));
}

/// mpv's %length% quoting passes any text through its option parser.
std::string filter_option(const std::string& filters) {
  return fmt::format("lavfi=graph=%{}%{}", filters.size(), filters);
}

int open_stream(void* bytes, char* /*uri*/, mpv_stream_cb_info* stream) {
  stream->cookie = new ByteCursor{*static_cast<const ByteSource*>(bytes)};
  stream->read_fn = [](void* cursor, char* into, std::uint64_t size) {
    return std::max<std::int64_t>(static_cast<ByteCursor*>(cursor)->read({into, size}), -1);
  };
  stream->seek_fn = [](void* cursor, std::int64_t offset) {
    return static_cast<ByteCursor*>(cursor)->offset = offset;
  };
  stream->size_fn = [](void* cursor) { return static_cast<ByteCursor*>(cursor)->source.size(); };
  stream->close_fn = [](void* cursor) { delete static_cast<ByteCursor*>(cursor); };
  return 0;
}

}  // namespace

struct MpvSession::Handles {
  Owned<mpv_handle, mpv_terminate_destroy> core{mpv_create()};
  Owned<mpv_render_context, mpv_render_context_free> renderer;  // must be freed first
};

MpvSession::MpvSession(const Video& video, Size size, double start, const std::string& filters,
                       FrameHandler on_frame)
    : bytes_(video.bytes), handles_(std::make_unique<Handles>()) {
  mpv_handle* core = handles_->core.get();
  if (core == nullptr) throw Error("libmpv cannot start");
  const auto set_option = [&](const char* name, const std::string& value) {
    const int result = mpv_set_option_string(core, name, value.c_str());
    if (result != MPV_ERROR_OPTION_NOT_FOUND) check(result, fmt::format("set {}", name));  // versions differ
  };
  for (const auto& [name, value] : kOptions) set_option(name, value);
  set_option("demuxer-lavf-format", video.container.substr(0, video.container.find(',')));
  set_option("vid", std::to_string(video.picture_track));
  set_option("aid", video.sound_stream < 0 ? "no" : std::to_string(video.sound_track));
  set_option("vd-lavc-o",
             fmt::format("max_pixels={}{}", kMaxPixels,
                         video.x264_build < 0 ? "" : fmt::format(",x264_build={}", video.x264_build)));
  set_option("vf", filter_option(filters));
  if (start > 0) set_option("start", fmt::format("{:.6f}", start));
  check(mpv_initialize(core), "start");
  check(mpv_stream_cb_add_ro(core, "sandreel", &bytes_, open_stream), "read the file");

  std::string api = MPV_RENDER_API_TYPE_SW;
  std::array<mpv_render_param, 2> setup{{{MPV_RENDER_PARAM_API_TYPE, api.data()}, {}}};
  mpv_render_context* renderer = nullptr;
  check(mpv_render_context_create(&renderer, core, setup.data()), "render to memory");
  handles_->renderer.reset(renderer);
  mpv_render_context_set_update_callback(
      renderer, [](void* session) { static_cast<MpvSession*>(session)->announce_update(); }, this);

  std::array<const char*, 3> load{"loadfile", "sandreel://video", nullptr};
  check(mpv_command(core, load.data()), "load the file");
  renderer_ = std::thread([this, size, handler = std::move(on_frame)] { render_frames(size, handler); });
}

MpvSession::~MpvSession() {
  stopping_ = true;
  announce_update();
  renderer_.join();
}

void MpvSession::announce_update() {
  const std::scoped_lock lock(update_lock_);
  update_pending_ = true;
  updated_.notify_one();
}

void MpvSession::await_update() {
  std::unique_lock lock(update_lock_);
  updated_.wait(lock, [this] { return std::exchange(update_pending_, false); });
}

void MpvSession::render_frames(Size size, const FrameHandler& on_frame) {
  mpv_render_context* renderer = handles_->renderer.get();
  // mpv takes a slow path unless rows start on 64 bytes.
  struct alignas(64) Line {
    std::array<std::uint8_t, 64> bytes;
  };
  std::size_t stride = (std::size_t{4} * size.width + 63) / 64 * 64;
  std::vector<Line> lines(stride / 64 * size.height);
  auto* pixels = reinterpret_cast<std::uint8_t*>(lines.data());
  std::array sides{size.width, size.height};
  std::string format = kRawFormat;
  std::array<mpv_render_param, 5> target{{{MPV_RENDER_PARAM_SW_SIZE, sides.data()},
                                          {MPV_RENDER_PARAM_SW_FORMAT, format.data()},
                                          {MPV_RENDER_PARAM_SW_STRIDE, &stride},
                                          {MPV_RENDER_PARAM_SW_POINTER, pixels},
                                          {}}};
  // mpv drops frames if this thread keeps it waiting for 200 ms, so it does nothing else.
  for (await_update(); !stopping_; await_update()) {
    if ((mpv_render_context_update(renderer) & MPV_RENDER_UPDATE_FRAME) == 0) continue;
    if (mpv_render_context_render(renderer, target.data()) < 0) continue;
    on_frame({pixels, static_cast<std::ptrdiff_t>(stride), size});
  }
}

void MpvSession::seek(double time, const std::string& filters) {
  const std::string commands = fmt::format("no-osd raw vf set \"{}\"; no-osd seek {:.6f} absolute+exact",
                                           filter_option(filters), time);
  (void)mpv_command_string(handles_->core.get(), commands.c_str());
}

void MpvSession::set(const char* property, const std::string& value) {
  (void)mpv_set_property_string(handles_->core.get(), property, value.c_str());
}

std::optional<double> MpvSession::number(const char* property) const {
  double value = 0;
  if (mpv_get_property(handles_->core.get(), property, MPV_FORMAT_DOUBLE, &value) < 0) return std::nullopt;
  return value;
}

std::string MpvSession::text(const char* property) const {
  const Owned<char, mpv_free> value(mpv_get_property_string(handles_->core.get(), property));
  return value ? value.get() : "";
}

std::optional<std::string> MpvSession::wait(double seconds) {
  for (;; seconds = 0) {
    const mpv_event& event = *mpv_wait_event(handles_->core.get(), seconds);
    if (event.event_id == MPV_EVENT_NONE) return std::nullopt;
    if (event.event_id == MPV_EVENT_END_FILE) {
      const int cause = static_cast<const mpv_event_end_file*>(event.data)->error;
      return cause < 0 ? mpv_error_string(cause) : "it holds nothing to play";
    }
  }
}

void MpvSession::wake() { mpv_wakeup(handles_->core.get()); }

}  // namespace sandreel
