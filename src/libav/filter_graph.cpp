#include "libav/filter_graph.hpp"

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}
#include <fmt/format.h>

#include <array>
#include <new>

#include "support/error.hpp"

namespace sandreel {
namespace {

constexpr std::string_view kFailure = "cannot convert the video's frames";

std::string describe_source(AVFrame& frame) {
  if (frame.nb_samples == 0) {
    std::string source = fmt::format("buffer@first=video_size={}x{}:pix_fmt={}:time_base=1/1000000",
                                     frame.width, frame.height, frame.format);
#if LIBAVFILTER_VERSION_MAJOR >= 10  // whose graphs fix these when they are set up
    source += fmt::format(":colorspace={}:range={}", fmt::underlying(frame.colorspace),
                          fmt::underlying(frame.color_range));
#endif
    return source;
  }
  if (frame.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
    av_channel_layout_default(&frame.ch_layout, frame.ch_layout.nb_channels);
  }
  std::array<char, 256> layout{};
  av_channel_layout_describe(&frame.ch_layout, layout.data(), layout.size());
  return fmt::format("abuffer@first=sample_rate={}:sample_fmt={}:channel_layout='{}':time_base=1/1000000",
                     frame.sample_rate, frame.format, layout.data());
}

}  // namespace

void FilterGraph::build(const std::string& source, bool sound) {
  graph_.reset(avfilter_graph_alloc());
  if (!graph_) throw std::bad_alloc();
  graph_->nb_threads = 1;
  const std::string sink = sound ? "abuffersink@last" : "buffersink@last";
  const std::string text = fmt::format("{},{},{}", source, filters_, sink);
  av_check(avfilter_graph_parse_ptr(graph_.get(), text.c_str(), nullptr, nullptr, nullptr), kFailure);
  av_check(avfilter_graph_config(graph_.get(), nullptr), kFailure);
  first_ = avfilter_graph_get_filter(graph_.get(), sound ? "abuffer@first" : "buffer@first");
  last_ = avfilter_graph_get_filter(graph_.get(), sink.c_str());
  source_ = source;
}

bool FilterGraph::restarts_for(AVFrame& frame) const { return describe_source(frame) != source_; }

void FilterGraph::push(AVFrame* frame) {
  if (frame != nullptr && restarts_for(*frame)) build(describe_source(*frame), frame->nb_samples > 0);
  if (graph_) av_check(av_buffersrc_add_frame(first_, frame), kFailure);
}

bool FilterGraph::pull(AVFrame& frame) {
  av_frame_unref(&frame);
  if (!graph_) return false;
  const int result = av_buffersink_get_frame(last_, &frame);
  if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return false;
  av_check(result, kFailure);
  if (frame.pts != AV_NOPTS_VALUE) {
    frame.pts = av_rescale_q(frame.pts, av_buffersink_get_time_base(last_), kMicroseconds);
  }
  return true;
}

void FilterGraph::apply(AVFrame& in, AVFrame& out) {
  push(&in);
  if (!pull(out)) throw Error(std::string(kFailure));
}

}  // namespace sandreel
