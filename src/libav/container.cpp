#include "libav/container.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
#include <libavutil/opt.h>
}
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cerrno>
#include <climits>
#include <new>
#include <span>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "libav/camera.hpp"
#include "libav/heif.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr std::array<std::string_view, 6> kListFormats{"concat", "hls", "dash", "imf", "sdp", "vobsub"};
constexpr std::string_view kPlaylist = "is a playlist, not a video";
constexpr std::int64_t kMaxBytesBetweenPackets = 256;  // in Matroska

constexpr std::size_t kOpeningBytes = 512;
constexpr std::size_t kMaxHeaderBytes = 8 << 20;
constexpr std::size_t kMaxHeifBytes = 256 << 20;

/// FFmpeg knows few of them. One that is only a list of paths has nothing but its name to tell it by.
bool is_playlist(const std::string& name, const std::string& opening) {
  constexpr std::array kMarks{"#extm3u", "[playlist]", "# mpv edl", "<playlist", "<asx", "<?wpl"};
  constexpr std::array<std::string_view, 5> kExtensions{".m3u", ".m3u8", ".pls", ".cue", ".xspf"};
  return std::ranges::any_of(kMarks,
                             [&](const char* mark) { return opening.find(mark) != std::string::npos; }) ||
         std::ranges::count(kExtensions, extension_of(name)) > 0;
}

std::string_view why_not_media(const std::string& name, const std::string& first_bytes) {
  const std::string opening = lower_case(first_bytes);
  if (opening.find("<html") != std::string::npos || opening.find("<!doctype html") != std::string::npos) {
    return "is a web page, not a video";
  }
  return is_playlist(name, opening) ? kPlaylist : "is not a video, or not of a kind that FFmpeg knows";
}

/// FFmpeg knows these only by their names: most SVG files, and a phone's JPEG with a film or other data after
/// it.
const AVInputFormat* likely_format(const ByteSource& source, const std::string& opening) {
  if (opening.starts_with("\xFF\xD8\xFF")) return av_find_input_format("jpeg_pipe");
  return extension_of(source.name()) == ".svg" ? av_find_input_format("svg_pipe") : nullptr;
}

/// A small PNG can hold a huge picture, and FFmpeg tells its size only by decoding it.
void check_png_size(const ByteSource& source, const std::string& header) {
  if (header.starts_with("\x89PNG"))
    check_picture_size(source.name(), AV_RB32(&header[16]), AV_RB32(&header[20]));
}

}  // namespace

int Container::read_bytes(void* container, std::uint8_t* into, int size) {
  Container& self = *static_cast<Container*>(container);
  const MediaFile& file = self.file_;
  if (self.offset_ < 0 || self.failure_ || file.cancelled()) return AVERROR(EIO);
  try {
    const auto count = static_cast<std::int64_t>(
        file.bytes->read(self.offset_, {reinterpret_cast<char*>(into), static_cast<std::size_t>(size)},
                         [&] { return !file.waits || file.cancelled(); }));
    if (const std::int64_t room = std::ssize(self.opening_) - self.offset_; room > 0)
      std::copy_n(into, std::min(count, room), self.opening_.begin() + self.offset_);
    if (self.header_ && self.header_->size() < kMaxHeaderBytes) self.header_->append(into, into + count);
    self.offset_ += count;
    return count == 0 ? AVERROR_EOF : static_cast<int>(count);
  } catch (const std::exception&) {
    self.failure_ = std::current_exception();
    return AVERROR(EIO);
  }
}

std::int64_t Container::move_in_bytes(void* container, std::int64_t offset, int whence) {
  Container& self = *static_cast<Container*>(container);
  switch (whence & ~AVSEEK_FORCE) {
    case AVSEEK_SIZE: return self.file_.bytes->size();
    case SEEK_CUR: return self.offset_ += offset;
    case SEEK_END: return self.offset_ = self.file_.bytes->size() + offset;
    default: return self.offset_ = offset;
  }
}

/// Most of FFmpeg's readers take a failure to read for the end of the file.
void Container::check_reading() const {
  if (file_.cancelled()) throw file_error(file_.name(), kStoppedReading);
  if (failure_) std::rethrow_exception(failure_);
}

// As FFmpeg closes a camera of Windows', it ends the use of COM on the calling thread, which may need it.
Container::~Container() {
  if (!io_) std::thread([this] { format_.reset(); }).join();
}

Container::Container(MediaFile file, Kind kind) : file_(std::move(file)), opening_(kOpeningBytes, '\0') {
  assert(!file_.feed);
  if (kind == Kind::kCamera) {
    format_ = open_camera(file_.name());
    croppings_.resize(format_->nb_streams);
    return;
  }
  start_reading();
  const AVInputFormat* kind_of_file = file_.heif ? nullptr : probe();
  if (is_heif_picture(opening_)) {
    file_.heif = std::make_shared<const HeifPicture>(decode_heif(file_.name(), read_rest()));
    start_reading();
  }
  open_format(file_.heif ? av_find_input_format("pam_pipe") : kind_of_file);
  const std::string header = *std::exchange(header_, std::nullopt);
  read_stream_info();
  for (AVStream* stream : std::span(format_->streams, format_->nb_streams))
    croppings_.push_back(read_cropping(*format_, *stream, header));
}

void Container::start_reading() {
  if (file_.heif) file_.bytes = file_.heif->pixels;
  offset_ = 0;
  io_ = new_io(this, read_bytes);
  if (file_.bytes->size() > 0) {
    io_->seek = move_in_bytes;
    io_->seekable = AVIO_SEEKABLE_NORMAL;
  }
}

const AVInputFormat* Container::probe() {
  const AVInputFormat* kind = nullptr;
  if (av_probe_input_buffer(io_.get(), &kind, "", nullptr, 0, 0) < 0)
    kind = likely_format(*file_.bytes, opening_);
  check_reading();
  return kind;
}

std::string Container::read_rest() {
  std::string bytes;
  std::array<std::uint8_t, 1 << 16> block{};
  for (int count = 0;
       bytes.size() < kMaxHeifBytes && (count = avio_read(io_.get(), block.data(), block.size())) > 0;)
    bytes.append(block.begin(), block.begin() + count);
  check_reading();
  return bytes;
}

void Container::open_format(const AVInputFormat* kind) {
  const ByteSource& source = *file_.bytes;
  if (kind == nullptr)
    throw NotMedia(
        file_error(source.name(), offset_ == 0 ? "is empty" : why_not_media(source.name(), opening_)));
  if (std::string_view(kind->name) == "svg_pipe" && avcodec_find_decoder(AV_CODEC_ID_SVG) == nullptr)
    throw file_error(source.name(), "this build of sandreel cannot draw SVG; save it as a PNG");
  if (std::ranges::count(kListFormats, kind->name) > 0) throw NotMedia(file_error(source.name(), kPlaylist));

  AVFormatContext* context = avformat_alloc_context();
  if (context == nullptr) throw std::bad_alloc();
  context->pb = io_.get();
  av_opt_set(context, "protocol_whitelist", "none", 0);
  if (const int result = avformat_open_input(&context, "", kind, nullptr); result < 0) {
    check_reading();
    if (std::string_view(kind->name).starts_with("mov")) {
      throw file_error(source.name(), "has no index (moov atom): the file is incomplete or damaged");
    }
    throw file_error(source.name(), fmt::format("is damaged ({})", av_error_text(result)));
  }
  format_.reset(context);
}

void Container::read_stream_info() {
  const auto check_sizes = [this] {
    for (const AVStream* stream : std::span(format_->streams, format_->nb_streams)) {
      if ((stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0)
        check_picture_size(file_.name(), stream->codecpar->width, stream->codecpar->height);
    }
  };
  check_sizes();
  check_png_size(*file_.bytes, opening_);
  // Finding out the rest decodes pictures, whose true size may be another.
  std::vector<AVDictionary*> limits(format_->nb_streams);
  for (AVDictionary*& limit : limits) av_dict_set_int(&limit, "max_pixels", kMaxPixels, 0);
  const int result = avformat_find_stream_info(format_.get(), limits.data());
  for (AVDictionary*& limit : limits) av_dict_free(&limit);
  check_reading();
  av_check(result, file_.name());
  check_sizes();
  // WebM keeps alpha beside the picture, where FFmpeg's own decoders, which have just looked, do not see it.
  for (const AVStream* stream : std::span(format_->streams, format_->nb_streams)) {
    const AVDictionaryEntry* alpha = av_dict_get(stream->metadata, "alpha_mode", nullptr, 0);
    if (alpha != nullptr && std::string_view(alpha->value) == "1" && stream->codecpar->width > 0)
      stream->codecpar->format = AV_PIX_FMT_YUVA420P;
  }
}

std::int64_t Container::origin() const {
  if (file_.origin) return *file_.origin;
  return format_->start_time == AV_NOPTS_VALUE || file_.sequence ? 0 : format_->start_time;
}

bool Container::seek_time(int stream, std::int64_t time) {
  packet_end_ = -1;
  if (file_.sequence) {
    next_picture_ = std::min(av_rescale_rnd(time, PictureSequence::kRate, AV_TIME_BASE, AV_ROUND_DOWN),
                             std::ssize(file_.sequence->paths) - 1);
    return true;
  }
  const std::int64_t target = av_rescale_q(time, kMicroseconds, format_->streams[stream]->time_base);
  return av_seek_frame(format_.get(), stream, target, AVSEEK_FLAG_BACKWARD) >= 0;
}

void Container::seek_bytes(std::int64_t position) {
  av_check(av_seek_frame(format_.get(), -1, position, AVSEEK_FLAG_BYTE), file_.name());
}

bool Container::read_picture(AVPacket& packet) {
  if (next_picture_ >= std::ssize(file_.sequence->paths)) return false;
  const std::shared_ptr<ByteSource> picture = ByteSource::open(file_.sequence->paths[next_picture_]);
  av_check(av_new_packet(&packet, static_cast<int>(std::min<std::int64_t>(picture->size(), INT_MAX))),
           picture->name());
  const std::span bytes(reinterpret_cast<char*>(packet.data), packet.size);
  av_shrink_packet(&packet, static_cast<int>(picture->read(0, bytes, file_.cancelled)));
  packet.flags = AV_PKT_FLAG_KEY;
  packet.pts = packet.dts = next_picture_++;
  packet.duration = 1;
  av_packet_rescale_ts(&packet, {1, PictureSequence::kRate}, kMicroseconds);
  return true;
}

bool Container::read(AVPacket& packet) {
  av_packet_unref(&packet);
  if (file_.cancelled()) check_reading();
  if (file_.sequence) return read_picture(packet);
  while (!io_ && !read_camera(*format_, file_.name(), packet)) check_reading();
  if (!io_) return true;
  saw_damage_ = false;
  constexpr int kMaxFailuresInPlace = 100;
  for (int failures = 0;;) {
    const std::int64_t position = avio_tell(io_.get());
    const int result = av_read_frame(format_.get(), &packet);
    if (result >= 0) break;  // what came before a cut is shown
    check_reading();
    if (result == AVERROR(ENOMEM)) throw std::bad_alloc();
    if (result == AVERROR_EOF || (avio_tell(io_.get()) <= position && ++failures == kMaxFailuresInPlace))
      return false;
    saw_damage_ = true;
  }
  // Matroska's reader looks for the next cluster without a word to its caller.
  const bool skipped = packet_end_ >= 0 && packet.pos > packet_end_ + kMaxBytesBetweenPackets &&
                       std::string_view(format_->iformat->name).starts_with("matroska");
  saw_damage_ = saw_damage_ || skipped || (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
  packet_end_ = std::max(packet_end_, packet.pos) + packet.size;
  av_packet_rescale_ts(&packet, format_->streams[packet.stream_index]->time_base, kMicroseconds);
  return true;
}

void check_picture_size(const std::string& file, double width, double height) {
  if (width * height <= kMaxPixels) return;
  throw file_error(file, fmt::format("its picture, {:.0f}x{:.0f}, is over the limit of {} million pixels",
                                     width, height, kMaxPixels / 1000000));
}

}  // namespace sandreel
