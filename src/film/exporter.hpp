#pragma once

#include <atomic>
#include <future>
#include <optional>

#include "film/render.hpp"
#include "support/messages.hpp"

namespace sandreel {

/// Runs one render at a time in the background, at a lower priority than live play.
class Exporter {
 public:
  explicit Exporter(Messages& messages) : messages_(messages) {}
  Exporter(const Exporter&) = delete;
  Exporter& operator=(const Exporter&) = delete;
  ~Exporter() { stop(RenderControl::kFinishNow); }

  void start(const RenderOptions& options, const Video& video);

  /// Stops the render, and discards its output.
  void cancel() { stop(RenderControl::kDiscard); }

  /// Ends the film where it is; `finish` waits for that too.
  void stop_soon() { stop(RenderControl::kFinishNow); }
  void finish();

  /// Reports a render that has ended.
  void update();

  /// The fraction that is done; nothing if no render runs.
  [[nodiscard]] std::optional<float> progress() const;

 private:
  RenderResult render(RenderOptions options, const Video& video);
  void stop(RenderControl control);

  Messages& messages_;
  std::atomic<RenderControl> control_ = RenderControl::kContinue;
  std::atomic<float> fraction_ = 0;
  std::future<RenderResult> job_;  ///< Last, since destroying it waits for the render.
};

}  // namespace sandreel
