#include "viewer/capture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "job/preset_store.hpp"
#include "support/error.hpp"
#include "ui/command.hpp"
#include "viewer/default_name.hpp"

namespace sandreel {
namespace {

constexpr double kInStep = 0.05;  // seconds between a picture's time and the clock's
constexpr const char* kUnfinished = "was not recorded to the end";

/// Scaling by a pixel would blur every grain.
ColourPicture cropped_to_even(ColourPicture picture) {
  const Size size{picture.size.width / 2 * 2, picture.size.height / 2 * 2};
  if (size == picture.size || size.area() == 0) return picture;
  ColourPicture cropped(size);
  for (int y = 0; y < size.height; ++y) std::copy_n(picture.row(y), size.width, cropped.row(y));
  return cropped;
}

AVRational live_rate(const Video& video, bool smooth, FilmFormat format) {
  if (format == FilmFormat::kGif) return {25, 1};
  if (smooth) return {60, 1};
  // Without a GPU, pictures come with the video's frames.
  const double rate = 1 / video.rate.interval();
  return rate > 23 && rate < 31 ? AVRational{video.rate.frames, video.rate.seconds} : AVRational{30, 1};
}

}  // namespace

Capture::Capture(const Options& options, bool smooth, Messages& messages)
    : options_(options), smooth_(smooth), messages_(messages) {
  if (!options.record) return;
  std::error_code ignored;
  if (!std::filesystem::is_fifo(*options.record, ignored))
    OutputFile{*options.record};  // fails before play begins
  present_ = {.by_flag = true, .whole_window = options.record_panel};
}

void Capture::toggle(bool whole_window) {
  if (present_) return stop();
  present_ = {.by_flag = false, .whole_window = whole_window};
}

void Capture::stop() {
  std::optional<Take> take = std::exchange(present_, std::nullopt);
  if (take && take->recorder) {
    take->recorder->stop();
    ending_.push_back(std::move(*take));
  } else if (take && take->by_flag && shortfall_.empty()) {
    shortfall_ = "was not recorded, as play had not begun";
  }
}

bool Capture::hungry(double wall) const {
  return present_ && (present_->recorder ? present_->recorder->starved(wall) : !present_->by_flag);
}

void Capture::take(const Shown& shown) {
  if (!present_) return;
  Take& take = *present_;
  if (take.recorder ? !take.recorder->wants(shown.wall) : take.by_flag && shown.playback.starting()) return;
  try {
    record(take, shown);
  } catch (const Error& problem) {
    messages_.trouble(problem.what());
    if (take.by_flag) shortfall_ = kUnfinished;
    stop();
  }
}

std::unique_ptr<Recorder> Capture::begin(const Take& take, const Shown& shown, Size size) const {
  const Video& video = shown.playback.video();
  const std::string path = take.by_flag ? options_.record.value_or("") : default_name(video, ".mp4");
  const FilmSpec spec{
      .path = path,
      .size = {std::max(size.width, 2), std::max(size.height, 2)},
      .rate = options_.fps ? as_fraction(*options_.fps) : live_rate(video, smooth_, film_format(path)),
      .quality = options_.quality,
      .settings = film_settings(shown.params, options_.seed)};
  // While a key's recording runs, a silent video may well make way for another.
  return std::make_unique<Recorder>(spec, video.sound_stream >= 0 || !take.by_flag);
}

void Capture::record(Take& take, const Shown& shown) {
  ColourPicture picture = cropped_to_even(shown.photograph(take.whole_window));
  if (!take.recorder) take.recorder = begin(take, shown, picture.size);

  const std::optional<SoundSource> sound = shown.playback.video().sound();
  if (!sound) {
    sound_.reset();
  } else if (!sound_ || sound_->bytes != sound->bytes) {
    sound_ = std::make_shared<const SoundSource>(*sound);
  }
  const Transport transport = shown.playback.transport();
  const PlayControls& controls = transport.controls;
  // Following the picture's own time takes the display's delay out. A picture from before a seek has none.
  const double drawn = shown.moment.time();
  const double time = std::abs(drawn - transport.time) < kInStep * controls.speed ? drawn : transport.time;
  const float gain = controls.muted ? 0 : std::pow(to_float(controls.volume) / kLoudest, 3.F);
  take.recorder->add(
      shown.wall, std::move(picture),
      {transport.running ? sound_ : nullptr, time - controls.sound_delay, controls.speed, gain});
}

void Capture::tell(const Recorder::Report& report) {
  if (!report.failure.empty()) return messages_.trouble(report.failure);
  const std::string dropped =
      report.dropped == 0
          ? ""
          : fmt::format("; {} frames were dropped, as the encoder could not keep up", report.dropped);
  messages_.news(fmt::format("recorded {:.1f} s to {}{}", report.seconds, report.path, dropped));
}

void Capture::update() {
  if (present_ && present_->recorder && present_->recorder->report()) stop();
  std::erase_if(ending_, [this](const Take& take) {
    const std::optional<Recorder::Report> report = take.recorder->report();
    if (!report) return false;
    tell(*report);
    if (take.by_flag && !report->failure.empty()) shortfall_ = kUnfinished;
    return true;
  });
}

void Capture::finish() {
  stop();
  for (const Take& take : ending_) take.recorder->wait();
  update();
  if (!shortfall_.empty()) throw file_error(options_.record.value_or(""), shortfall_);
}

std::optional<Status::Recording> Capture::status() const {
  if (!present_ || !present_->recorder) return std::nullopt;
  return Status::Recording{present_->recorder->seconds(), present_->recorder->dropped()};
}

}  // namespace sandreel
