#include "film/muxer.hpp"

extern "C" {
#include <libavutil/opt.h>
}
#include <fmt/format.h>

#include <array>
#include <cassert>
#include <filesystem>
#include <new>
#include <span>
#include <utility>

#include "libav/demuxer.hpp"
#include "store/embedded_look.hpp"
#include "support/error.hpp"
#include "support/messages.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr std::array kContainers{"mp4", "matroska", "webm", "gif"};  // in the order of FilmFormat
constexpr int kPieceMilliseconds = 500;

AVStream& new_stream(AVFormatContext& context) {
  AVStream* stream = avformat_new_stream(&context, nullptr);
  if (stream == nullptr) throw std::bad_alloc();
  return *stream;
}

}  // namespace

AvCodec new_encoder(AVCodecID codec, const char* preferred) {
  const AVCodec* encoder = avcodec_find_encoder_by_name(preferred);
  if (encoder == nullptr) encoder = avcodec_find_encoder(codec);
  if (encoder == nullptr) throw Error(fmt::format("this FFmpeg has no {} encoder", avcodec_get_name(codec)));
  AvCodec context(avcodec_alloc_context3(encoder));
  if (!context) throw std::bad_alloc();
  return context;
}

void Muxer::free_context(AVFormatContext* context) {
  avio_closep(&context->pb);
  avformat_free_context(context);
}

Muxer::Muxer(const std::filesystem::path& path, Draft draft, std::string settings)
    : failure_(fmt::format("cannot write {}", path.string())),
      settings_(std::move(settings)),
      format_(film_format(path)),
      file_(path, draft),
      context_(open(file_.working_path(), "+delay_moov+default_base_moof")) {
  context_->flush_packets = 1;
  // Microseconds for which a picture waits for sound that has ended.
  context_->max_interleave_delta = 3000000;
  // Each container has only one of these options.
  (void)av_opt_set_int(context_->priv_data, "frag_duration", 1000 * kPieceMilliseconds, 0);
  (void)av_opt_set_int(context_->priv_data, "cluster_time_limit", kPieceMilliseconds, 0);
}

Muxer::Context Muxer::open(const std::filesystem::path& path, const char* mp4_flags) const {
  const std::string url = "file:" + path.string();  // so that a colon in the name is not taken for a protocol
  const char* container = kContainers.at(static_cast<std::size_t>(format_));
  AVFormatContext* opened = nullptr;
  av_check(avformat_alloc_output_context2(&opened, nullptr, container, url.c_str()), failure_);
  Context context(opened);
  av_check(avio_open(&context->pb, url.c_str(), AVIO_FLAG_WRITE), failure_);
  av_check(av_dict_set(&context->metadata, "comment", settings_.c_str(), 0), failure_);
  (void)av_opt_set(context->priv_data, "movflags", mp4_flags, 0);
  return context;
}

void Muxer::check(int result) {
  if (result >= 0) result = context_->pb->error;
  failed_ = failed_ || result < 0;
  av_check(result, failure_);
}

int Muxer::add_stream(AVCodecContext& encoder) {
  if (format_ != FilmFormat::kGif) encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  av_check(avcodec_open2(&encoder, nullptr, nullptr),
           fmt::format("{}: the encoder {} does not start", failure_, encoder.codec->name));
  AVStream& stream = new_stream(*context_);
  av_check(avcodec_parameters_from_context(stream.codecpar, &encoder), failure_);
  stream.time_base = encoder.time_base;
  stream.avg_frame_rate = encoder.framerate;
  return stream.index;
}

int Muxer::add_stream(const AVCodecParameters& parameters) {
  const AVStream& stream = new_stream(*context_);
  av_check(avcodec_parameters_copy(stream.codecpar, &parameters), failure_);
  stream.codecpar->codec_tag = 0;
  return stream.index;
}

void Muxer::begin() {
  check(avformat_write_header(context_.get(), nullptr));
  first_times_.assign(context_->nb_streams, AV_NOPTS_VALUE);
  header_bytes_ = avio_tell(context_->pb);
}

void Muxer::write(int stream, AVPacket& packet, AVRational time_base) {
  assert(!failed_ && !closed_bytes_ && stream < count_of(first_times_));
  packet.stream_index = stream;
  av_packet_rescale_ts(&packet, time_base, context_->streams[stream]->time_base);
  if (first_times_[stream] == AV_NOPTS_VALUE) first_times_[stream] = packet.dts;
  check(av_interleaved_write_frame(context_.get(), &packet));
  valid_bytes_ = avio_tell(context_->pb);
}

void Muxer::encode(int stream, AVCodecContext& encoder, const AVFrame* frame) {
  av_check(avcodec_send_frame(&encoder, frame), failure_);
  for (;;) {
    const int result = avcodec_receive_packet(&encoder, packet_.get());
    if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return;
    av_check(result, failure_);
    if (encoder.codec_type == AVMEDIA_TYPE_VIDEO) packet_->duration = 1;
    write(stream, *packet_, encoder.time_base);
  }
}

std::int64_t Muxer::close() {
  if (closed_bytes_) return *closed_bytes_;
  if (!failed_) {
    check(av_write_trailer(context_.get()));
    if (format_ == FilmFormat::kGif && avio_seek(context_->pb, -1, SEEK_CUR) > 0) {
      const std::string ending = gif_comment(settings_) + ';';  // in the place of the trailer
      avio_write(context_->pb, reinterpret_cast<const std::uint8_t*>(ending.data()), count_of(ending));
    }
    avio_flush(context_->pb);
    check(0);
  }
  const int closing = avio_closep(&context_->pb);
  if (failed_) {
    file_.cut_to(valid_bytes_);
    return *(closed_bytes_ = valid_bytes_ > header_bytes_ ? valid_bytes_ : 0);
  }
  closed_bytes_ = valid_bytes_;
  av_check(closing, failure_);  // a network disk may report a failure only now
  if (file_.is_stream()) return valid_bytes_;
  std::error_code problem;
  if (!std::filesystem::exists(file_.working_path(), problem)) {
    closed_bytes_ = 0;
    throw file_error(file_.working_path(), "was moved or deleted while it was being written");
  }
  try {
    if (format_ == FilmFormat::kMp4) defragment();
  } catch (const Error& refusal) {
    print_message(fmt::format("warning: {}; it is whole, but left in fragments, which some editors refuse",
                              refusal.what()));
  }
  const auto bytes = static_cast<std::int64_t>(std::filesystem::file_size(file_.working_path(), problem));
  return *(closed_bytes_ = problem ? valid_bytes_ : bytes);
}

void Muxer::defragment() const {
  const Demuxer fragments(ByteSource::open(file_.working_path()));
  if (fragments.format().nb_streams != context_->nb_streams) throw Error(failure_);
  OutputFile plain(file_.working_path());
  const Context out = open(plain.working_path(), "+faststart");
  for (const AVStream* written : std::span(context_->streams, context_->nb_streams)) {
    AVStream& stream = new_stream(*out);
    // Not the encoder's parameters: H.264 is stored in another form than it was encoded in.
    av_check(avcodec_parameters_copy(stream.codecpar, fragments.format().streams[written->index]->codecpar),
             failure_);
    stream.time_base = written->time_base;
    stream.avg_frame_rate = written->avg_frame_rate;
  }
  av_check(avformat_write_header(out.get(), nullptr), failure_);

  // FFmpeg's versions differ in how they read a fragmented file's edit list, so times are put back as
  // they were written.
  std::vector<std::int64_t> shifts(first_times_.size(), AV_NOPTS_VALUE);
  const AvPacket packet = new_packet();
  for (int read = 0; (read = av_read_frame(&fragments.format(), packet.get())) != AVERROR_EOF;) {
    av_check(read, failure_);
    const int stream = packet->stream_index;
    if (shifts.at(stream) == AV_NOPTS_VALUE) shifts[stream] = first_times_[stream] - packet->dts;
    packet->dts += shifts[stream];
    packet->pts += shifts[stream];
    av_check(av_interleaved_write_frame(out.get(), packet.get()), failure_);
  }
  av_check(av_write_trailer(out.get()), failure_);
  av_check(avio_closep(&out->pb), failure_);
  plain.commit();
}

}  // namespace sandreel
