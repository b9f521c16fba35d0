#include "media/mpv_session.hpp"

#include <fmt/format.h>
#include <mpv/client.h>
#include <mpv/render.h>
#include <mpv/stream_cb.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <new>
#include <utility>
#include <vector>

#include "libav/container.hpp"
#include "support/error.hpp"
#include "support/owned.hpp"

namespace sandreel {
namespace {

using Option = std::pair<const char*, const char*>;

constexpr std::array kOptions{
    // Nothing but our stream is read, and no setting of the user's own mpv applies.
    Option{"config", "no"}, Option{"load-scripts", "no"}, Option{"ytdl", "no"}, Option{"osc", "no"},
    Option{"load-stats-overlay", "no"}, Option{"load-osd-console", "no"}, Option{"load-auto-profiles", "no"},
    Option{"load-console", "no"}, Option{"load-select", "no"}, Option{"load-positioning", "no"},
    Option{"load-commands", "no"}, Option{"load-context-menu", "no"}, Option{"access-references", "no"},
    Option{"autoload-files", "no"}, Option{"load-unsafe-playlists", "no"}, Option{"resume-playback", "no"},
    Option{"clipboard-backends", ""},
    // The stream says all that there is to know of itself, and cannot be read twice.
    Option{"demuxer", "lavf"}, Option{"demuxer-lavf-format", "nut"}, Option{"demuxer-lavf-probe-info", "no"},
    Option{"rebase-start-time", "no"}, Option{"demuxer-max-bytes", "400MiB"},
    Option{"demuxer-max-back-bytes", "0"}, Option{"demuxer-readahead-secs", "0.3"},
    Option{"gapless-audio", "yes"},
    // Frames come as the filters made them. Rotating one in the software renderer aborts the process.
    Option{"vo", "libmpv"}, Option{"video-rotate", "no"}, Option{"keepaspect", "no"}, Option{"sid", "no"},
    Option{"osd-level", "0"}, Option{"sws-allow-zimg", "no"}, Option{"sws-fast", "yes"},
    Option{"framedrop", "no"}, Option{"video-timing-offset", "0"},
    // Player handles the end of the file.
    Option{"keep-open", "yes"}, Option{"keep-open-pause", "no"}, Option{"image-display-duration", "inf"},
    Option{"pause", "yes"}, Option{"cache", "no"}, Option{"audio-fallback-to-null", "yes"},

    // What the volume mixer shows.
    Option{"audio-client-name", "sandreel"}, Option{"title", "sandreel"},
    Option{"force-media-title", "sandreel"}};

void check(int result, std::string_view what) {
  if (result < 0) throw Error(fmt::format("libmpv cannot {}: {}", what, mpv_error_string(result)));
}

/// mpv's %length% quoting passes any text through its option parser.
std::string filter_option(const std::string& filters) {
  return fmt::format("lavfi=graph=%{}%{}", filters.size(), filters);
}

mpv_node text_node(const char* text) {
  return {.u = {.string = const_cast<char*>(text)}, .format = MPV_FORMAT_STRING};  // mpv only reads it
}

/// Keeps what a map node points to.
template <std::size_t Count>
struct NodeMap {
  std::array<const char*, Count> keys;
  std::array<mpv_node, Count> values;
  mpv_node_list list{};

  mpv_node node() {
    list = {Count, values.data(), const_cast<char**>(keys.data())};
    return {.u = {.list = &list}, .format = MPV_FORMAT_NODE_MAP};
  }
};

}  // namespace

struct MpvSession::Handles {
  Owned<mpv_handle, mpv_terminate_destroy> core{mpv_create()};
  Owned<mpv_render_context, mpv_render_context_free> renderer;  // must be freed first
};

struct MpvSession::Stream {
  MpvSession& session;
  Reader reader;
};

int MpvSession::open_stream(std::string_view address, mpv_stream_cb_info& info) {
  const std::scoped_lock lock(stream_lock_);
  if (address != address_ || !reader_) return MPV_ERROR_LOADING_FAILED;  // a later one has taken its place
  info.cookie = new (std::nothrow) Stream{*this, std::exchange(reader_, nullptr)};
  info.read_fn = [](void* cookie, char* into, std::uint64_t size) -> std::int64_t {
    Stream& stream = *static_cast<Stream*>(cookie);
    try {
      return static_cast<std::int64_t>(stream.reader({into, size}));
    } catch (const std::exception&) {
      stream.session.fail();
      return -1;
    }
  };
  info.close_fn = [](void* cookie) { delete static_cast<Stream*>(cookie); };
  return info.cookie == nullptr ? MPV_ERROR_NOMEM : 0;
}

void MpvSession::fail() {
  const std::scoped_lock lock(stream_lock_);
  failure_ = std::current_exception();
}

MpvSession::MpvSession(Size size, int x264_build, FrameHandler on_frame)
    : handles_(std::make_unique<Handles>()) {
  mpv_handle* core = handles_->core.get();
  if (core == nullptr) throw Error("libmpv cannot start");
  const auto set_option = [&](const char* name, const std::string& value) {
    const int result = mpv_set_option_string(core, name, value.c_str());
    if (result != MPV_ERROR_OPTION_NOT_FOUND) check(result, fmt::format("set {}", name));  // versions differ
  };
  for (const auto& [name, value] : kOptions) set_option(name, value);
  set_option("vd-lavc-o", fmt::format("max_pixels={}{}", kMaxPixels,
                                      x264_build < 0 ? "" : fmt::format(",x264_build={}", x264_build)));
  check(mpv_initialize(core), "start");
  check(mpv_request_log_messages(core, "warn"), "start");
  const auto open = [](void* session, char* address, mpv_stream_cb_info* info) {
    return static_cast<MpvSession*>(session)->open_stream(address, *info);
  };
  check(mpv_stream_cb_add_ro(core, "sandreel", this, open), "read the file");

  std::string api = MPV_RENDER_API_TYPE_SW;
  std::array<mpv_render_param, 2> setup{{{MPV_RENDER_PARAM_API_TYPE, api.data()}, {}}};
  mpv_render_context* renderer = nullptr;
  check(mpv_render_context_create(&renderer, core, setup.data()), "render to memory");
  handles_->renderer.reset(renderer);
  mpv_render_context_set_update_callback(
      renderer, [](void* session) { static_cast<MpvSession*>(session)->announce_update(); }, this);

  renderer_ = std::thread([this, size, handler = std::move(on_frame)] {
    try {
      render_frames(size, handler);
    } catch (const std::exception&) {
      fail();
    }
  });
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

void MpvSession::load(Reader reader, const std::string& filters) {
  {
    const std::scoped_lock lock(stream_lock_);
    address_ = fmt::format("sandreel://{}", ++loads_);
    std::swap(reader_, reader);
  }
  // By name, as versions differ in the order of the arguments.
  const std::string chain = filter_option(filters);
  NodeMap<1> options{{"vf"}, {text_node(chain.c_str())}};
  NodeMap<3> arguments{{"name", "url", "options"},
                       {text_node("loadfile"), text_node(address_.c_str()), options.node()}};
  mpv_node command = arguments.node();
  check(mpv_command_node(handles_->core.get(), &command, nullptr), "load the file");
  entry_ = std::llround(number("playlist/0/id").value_or(0));
}

bool MpvSession::loaded() const { return text("path") == address_; }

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

MpvSession::Events MpvSession::wait(double seconds) {
  Events events;
  for (;; seconds = 0) {
    const mpv_event& event = *mpv_wait_event(handles_->core.get(), seconds);

    if (event.event_id == MPV_EVENT_NONE) break;
    if (event.event_id == MPV_EVENT_LOG_MESSAGE) {
      const auto& message = *static_cast<const mpv_event_log_message*>(event.data);
      events.decoding_failed = events.decoding_failed || std::string_view(message.prefix) == "vd";
    } else if (event.event_id == MPV_EVENT_END_FILE) {
      const auto& end = *static_cast<const mpv_event_end_file*>(event.data);
      if (end.playlist_entry_id == entry_)
        events.closed = end.error < 0 ? mpv_error_string(end.error) : "it holds nothing to play";
    }
  }
  const std::scoped_lock lock(stream_lock_);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  return events;
}

void MpvSession::wake() { mpv_wakeup(handles_->core.get()); }

}  // namespace sandreel
