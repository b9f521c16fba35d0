#include "media/mpv_session.hpp"

#include <fmt/format.h>

#include <array>
#include <new>
#include <utility>
#include <vector>

#include "media/corrections.hpp"
#include "support/error.hpp"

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
    // Every frame comes back, just as it went in.
    Option{"vo", "libmpv"}, Option{"keepaspect", "no"}, Option{"sid", "no"}, Option{"osd-level", "0"},
    Option{"sws-allow-zimg", "no"}, Option{"sws-fast", "yes"}, Option{"framedrop", "no"},
    Option{"video-timing-offset", "0"},
    // Player handles the end of the file.
    Option{"keep-open", "yes"}, Option{"keep-open-pause", "no"}, Option{"image-display-duration", "inf"},
    Option{"pause", "yes"}, Option{"cache", "no"}, Option{"audio-fallback-to-null", "yes"},
    // The sound goes on when pictures are late.
    Option{"cache-pause", "no"},
    // Surround sound does not overload two speakers.
    Option{"audio-normalize-downmix", "yes"},
    // What the volume mixer shows.
    Option{"audio-client-name", "sandreel"}, Option{"title", "sandreel"},
    Option{"force-media-title", "sandreel"}};

void check(int result, std::string_view what) {
  if (result < 0) throw Error(fmt::format("libmpv cannot {}: {}", what, mpv_error_string(result)));
}

}  // namespace

MpvSession::MpvSession(Size size, FrameHandler on_frame) {
  if (!core_) throw Error("libmpv cannot start");
  for (const auto& [name, value] : kOptions) {
    const int result = mpv_set_option_string(core_.get(), name, value);
    if (result != MPV_ERROR_OPTION_NOT_FOUND) check(result, fmt::format("set {}", name));  // versions differ
  }
  check(mpv_initialize(core_.get()), "start");
  const auto open = [](void* session, char* address, mpv_stream_cb_info* info) {
    return static_cast<MpvSession*>(session)->open_stream(address, *info);
  };
  check(mpv_stream_cb_add_ro(core_.get(), "sandreel", this, open), "read the file");

  std::string api = MPV_RENDER_API_TYPE_SW;
  std::array<mpv_render_param, 2> setup{{{MPV_RENDER_PARAM_API_TYPE, api.data()}, {}}};
  mpv_render_context* renderer = nullptr;
  check(mpv_render_context_create(&renderer, core_.get(), setup.data()), "render to memory");
  renderer_.reset(renderer);
  mpv_render_context_set_update_callback(
      renderer, [](void* session) { static_cast<MpvSession*>(session)->updates_.push({}); }, this);
  render_thread_ = std::jthread(&MpvSession::render_frames, this, size, std::move(on_frame));
}

int MpvSession::open_stream(std::string_view address, mpv_stream_cb_info& info) {
  const std::scoped_lock lock(stream_lock_);
  if (address != address_ || !reader_) return MPV_ERROR_LOADING_FAILED;  // a later one has taken its place
  info.cookie = new (std::nothrow) Reader(std::exchange(reader_, nullptr));
  info.read_fn = [](void* reader, char* into, std::uint64_t size) {
    return static_cast<std::int64_t>((*static_cast<Reader*>(reader))({into, size}));
  };
  info.close_fn = [](void* reader) { delete static_cast<Reader*>(reader); };
  return info.cookie == nullptr ? MPV_ERROR_NOMEM : 0;
}

void MpvSession::render_frames(Size size, const FrameHandler& on_frame) {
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
  while (updates_.pop()) {
    if ((mpv_render_context_update(renderer_.get()) & MPV_RENDER_UPDATE_FRAME) == 0) continue;
    if (mpv_render_context_render(renderer_.get(), target.data()) < 0) continue;
    on_frame(pixels, static_cast<std::ptrdiff_t>(stride));
  }
}

void MpvSession::load(Reader reader) {
  {
    const std::scoped_lock lock(stream_lock_);
    address_ = fmt::format("sandreel://{}", entry_ + 1);
    std::swap(reader_, reader);
  }
  std::array<const char*, 3> command{"loadfile", address_.c_str(), nullptr};
  check(mpv_command(core_.get(), command.data()), "load the file");
  ++entry_;
}

void MpvSession::stop() { check(mpv_command_string(core_.get(), "stop"), "stop"); }

void MpvSession::set(const char* property, const std::string& value) {
  if (std::exchange(properties_[property], value) != value)
    (void)mpv_set_property_string(core_.get(), property, value.c_str());
}

std::optional<double> MpvSession::number(const char* property) const {
  double value = 0;
  if (mpv_get_property(core_.get(), property, MPV_FORMAT_DOUBLE, &value) < 0) return std::nullopt;
  return value;
}

std::string MpvSession::text(const char* property) const {
  const Owned<char, mpv_free> value(mpv_get_property_string(core_.get(), property));
  return value ? value.get() : "";
}

std::optional<std::string> MpvSession::wait(double seconds) {
  for (;; seconds = 0) {
    const mpv_event& event = *mpv_wait_event(core_.get(), seconds);
    if (event.event_id == MPV_EVENT_NONE) return std::nullopt;
    if (event.event_id != MPV_EVENT_END_FILE) continue;
    const auto& end = *static_cast<const mpv_event_end_file*>(event.data);
    if (end.playlist_entry_id == entry_ && end.reason != MPV_END_FILE_REASON_STOP)
      return end.error < 0 ? mpv_error_string(end.error) : "it holds nothing to play";
  }
}

}  // namespace sandreel
