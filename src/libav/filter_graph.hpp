#pragma once

#include <string>

#include "libav/handles.hpp"

namespace sandreel {

/// A chain of libavfilter filters for pictures or for sound. It is set up from the first frame, and
/// again whenever the frames change in size or format.
class FilterGraph {
 public:
  explicit FilterGraph(std::string filters) : filters_(std::move(filters)) {}

  /// Takes a frame whose `pts` is in microseconds, or null at the end.
  void push(AVFrame* frame);

  /// Whether pushing this frame would set the filters up again.
  bool restarts_for(AVFrame& frame) const;

  /// False if no frame is ready. The frame's `pts` is in microseconds.
  bool pull(AVFrame& frame);

  /// Both in one, for filters that give a picture for each picture. `in` is used up, and may be `out`.
  void apply(AVFrame& in, AVFrame& out);

 private:
  void build(const std::string& source, bool sound);

  std::string filters_;
  std::string source_;
  Owned<AVFilterGraph, avfilter_graph_free> graph_;
  AVFilterContext* first_ = nullptr;
  AVFilterContext* last_ = nullptr;
};

}  // namespace sandreel
