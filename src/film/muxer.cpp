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

#include "film/film_writer.hpp"
#include "libav/container.hpp"
#include "platform/quitting.hpp"
#include "store/embedded_look.hpp"
#include "support/error.hpp"
#include "support/messages.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr std::array kContainers{"mp4", "matroska", "webm", "gif", "", "mov"};  // in the order of FilmFormat
constexpr int kPieceMilliseconds = 500;

ByteSink sink_for(OutputFile& file) {
  const ByteSink::Seek seek = [&file](std::int64_t offset, int whence) { return file.seek(offset, whence); };
  return ByteSink([&file](std::string_view bytes) { file.write(bytes); }, file.seekable() ? seek : nullptr);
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

Muxer::Muxer(const FilmSpec& spec)
    : failure_(fmt::format("cannot write {}", spec.path.string())),
      settings_(spec.settings),
      format_(film_format(spec.path)),
      file_(spec.path, spec.replaceable, spec.draft),
      sink_(sink_for(file_)),
      context_(open(file_, sink_, "+delay_moov+default_base_moof")) {
  context_->flush_packets = 1;
  // Microseconds for which a picture waits for sound that has ended.
  context_->max_interleave_delta = 3000000;
  // Each container has only one of these options.
  (void)av_opt_set_int(context_->priv_data, "frag_duration", 1000 * kPieceMilliseconds, 0);
  (void)av_opt_set_int(context_->priv_data, "cluster_time_limit", kPieceMilliseconds, 0);
}

AvMuxer Muxer::open(const OutputFile& file, const ByteSink& sink, const char* mp4_flags) const {
  // FFmpeg reads the file back by this name, in which a colon must not be taken for a protocol.
  const std::string url = "file:" + file.working_path().string();
  const char* container = kContainers.at(static_cast<std::size_t>(format_));
  AVFormatContext* opened = nullptr;
  av_check(avformat_alloc_output_context2(&opened, nullptr, container, url.c_str()), failure_);
  AvMuxer context(opened);
  context->pb = sink.io();
  av_check(av_dict_set(&context->metadata, "comment", settings_.c_str(), 0), failure_);
  // QuickTime's own comment holds only 64 kB.
  const std::string flags = mp4_flags + std::string(format_ == FilmFormat::kMov ? "+use_metadata_tags" : "");
  (void)av_opt_set(context->priv_data, "movflags", flags.c_str(), 0);
  return context;
}

void Muxer::check(int result) {
  if (result >= 0) result = context_->pb->error;
  failed_ = failed_ || result < 0;
  sink_.check(result, failure_);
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
  assert(first_times_.empty());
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

  if (failed_) {
    file_.cut_to(valid_bytes_);
    return *(closed_bytes_ = valid_bytes_ > header_bytes_ ? valid_bytes_ : 0);
  }
  closed_bytes_ = 0;
  file_.check();
  if (!file_.seekable()) return *(closed_bytes_ = valid_bytes_);
  try {
    if (is_indexed(format_)) file_.rewrite([this](OutputFile& plain) { defragment(plain); });
  } catch (const Error& refusal) {
    print_message(fmt::format("warning: {}; it is whole, but left in fragments, which some editors refuse",
                              refusal.what()));
  }
  return *(closed_bytes_ = file_.seek(0, SEEK_END));
}

void Muxer::defragment(OutputFile& plain) const {
  const Container fragments({ByteSource::open(file_.working_path())});
  if (fragments.format().nb_streams != context_->nb_streams) throw Error(failure_);
  const ByteSink sink = sink_for(plain);
  const AvMuxer out = open(plain, sink, "+faststart");
  out->interrupt_callback.callback = [](void* /*opaque*/) { return quit_overdue() ? 1 : 0; };
  const auto check_step = [&](int result) {
    if (quit_overdue()) throw file_error(path(), "there was no time to rewrite it before quitting");
    sink.check(result, failure_);
  };
  for (const AVStream* written : std::span(context_->streams, context_->nb_streams)) {
    AVStream& stream = new_stream(*out);
    // Not the encoder's parameters: H.264 is stored in another form than it was encoded in.
    av_check(avcodec_parameters_copy(stream.codecpar, fragments.format().streams[written->index]->codecpar),
             failure_);
    stream.codecpar->codec_tag = written->codecpar->codec_tag;
    stream.time_base = written->time_base;
    stream.avg_frame_rate = written->avg_frame_rate;
  }
  check_step(avformat_write_header(out.get(), nullptr));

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
    check_step(av_interleaved_write_frame(out.get(), packet.get()));
  }
  check_step(av_write_trailer(out.get()));
}

}  // namespace sandreel
