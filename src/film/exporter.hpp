#pragma once

#include <atomic>
#include <future>
#include <optional>

#include "film/render.hpp"
#include "support/messages.hpp"

namespace sandreel {

/// Runs one render at a time in the background, where it gives way to live play.
class Exporter {
 public:
  explicit Exporter(Messages& messages) : messages_(messages) {}
  Exporter(const Exporter&) = delete;
  Exporter& operator=(const Exporter&) = delete;
  ~Exporter() { stop(Verdict::kFinishNow); }

  void start(const RenderOptions& options, const Video& video);

  /// Keeps nothing of it.
  void cancel() { stop(Verdict::kDiscard); }

  /// Ends the film where it is, and waits for that.
  void finish();

  /// Tells of a render that has ended.
  void update();

  /// The share that is done; nothing if no render runs.
  [[nodiscard]] std::optional<float> progress() const;

 private:
  Rendered render(RenderOptions options, const Video& video);
  void stop(Verdict verdict);

  Messages& messages_;
  std::atomic<Verdict> verdict_ = Verdict::kGoOn;
  std::atomic<float> share_ = 0;
  std::future<Rendered> job_;  ///< Last, since destroying it waits for the render.
};

}  // namespace sandreel
