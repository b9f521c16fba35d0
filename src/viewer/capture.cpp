#include "viewer/capture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <utility>

#include "draw/palettes.hpp"
#include "job/preset_store.hpp"
#include "output/png_writer.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "ui/command.hpp"
#include "viewer/default_name.hpp"

namespace sandreel {
namespace {

constexpr double kInStep = 0.05;  // seconds between a picture's time and the clock's
constexpr std::size_t kMostPicturesInHand = 8;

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
    : options_(options), smooth_(smooth), messages_(messages), whole_window_(options.record_panel) {
  if (!options.record) return;
  std::error_code ignored;
  if (!std::filesystem::is_fifo(*options.record, ignored))
    OutputFile{*options.record};  // fails before play begins
  wish_ = Wish::kAskedFile;
}

void Capture::toggle_recording(bool whole_window) {
  if (recorder_) {
    recorder_->stop();
    ending_.push_back(std::move(recorder_));
  } else if (wish_) {
    asked_file_failed_ = std::exchange(wish_, std::nullopt) == Wish::kAskedFile || asked_file_failed_;
  } else {
    wish_ = Wish::kNewFile;
    whole_window_ = whole_window;
  }
}

bool Capture::hungry(double wall) const {
  return screenshot_ || wish_ == Wish::kNewFile || (recorder_ && recorder_->starved(wall));
}

void Capture::take(const Shown& shown) {
  try {
    if (const std::optional<bool> whole_window = std::exchange(screenshot_, std::nullopt))
      save_picture(shown, *whole_window);
    if (recorder_ ? recorder_->wants(shown.wall)
                  : wish_ == Wish::kNewFile || (wish_ && !shown.playback.starting()))
      record(shown);
  } catch (const Error& problem) {
    messages_.trouble(problem.what());
    asked_file_failed_ = asked_file_failed_ || wish_ == Wish::kAskedFile;
    wish_.reset();
  }
}

void Capture::begin_recording(const Shown& shown, Size size) {
  const Video& video = shown.playback.video();
  const bool asked = wish_ == Wish::kAskedFile;
  const std::string path = asked ? options_.record.value_or("") : default_name(video, ".mp4");
  const FilmSpec spec{
      .path = path,
      .size = {std::max(size.width, 2), std::max(size.height, 2)},
      .rate = options_.fps ? av_d2q(*options_.fps, 100000) : live_rate(video, smooth_, film_format(path)),
      .quality = options_.quality,
      .settings = film_settings(shown.params, options_.seed)};
  // While a key's recording runs, a silent video may well make way for another.
  recorder_ = std::make_unique<Recorder>(spec, video.sound_stream >= 0 || !asked);
  if (asked) asked_recorder_ = recorder_.get();
  wish_.reset();
}

void Capture::record(const Shown& shown) {
  ColourPicture picture = cropped_to_even(shown.photograph(whole_window_));
  if (!recorder_) begin_recording(shown, picture.size);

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
  recorder_->add(shown.wall, std::move(picture),
                 {transport.running ? sound_ : nullptr, time - controls.sound_delay, controls.speed, gain});
}

void Capture::save_picture(const Shown& shown, bool whole_window) {
  if (pictures_.size() >= kMostPicturesInHand) return messages_.echo("Still saving the last pictures");
  auto file = std::make_unique<OutputFile>(default_name(shown.playback.video(), ".png"), Draft::kUsable);
  pictures_.push_back(
      std::async(std::launch::async, [file = std::move(file), picture = shown.photograph(whole_window),
                                      settings = film_settings(shown.params, options_.seed)] {
        file->write(PngEncoder(picture.size, settings).encode(picture));
        file->commit();
        return file->name();
      }));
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
  if (recorder_ && recorder_->report()) ending_.push_back(std::move(recorder_));
  std::erase_if(ending_, [this](const std::unique_ptr<Recorder>& recorder) {
    const std::optional<Recorder::Report> report = recorder->report();
    if (!report) return false;
    tell(*report);
    if (recorder.get() == asked_recorder_) {
      asked_file_failed_ = !report->failure.empty();
      asked_recorder_ = nullptr;
    }
    return true;
  });
  std::erase_if(pictures_, [this](std::future<std::string>& picture) {
    if (picture.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
    try {
      messages_.news("saved " + picture.get());
    } catch (const Error& problem) {
      messages_.trouble(problem.what());
    }
    return true;
  });
}

void Capture::finish() {
  if (recorder_) ending_.push_back(std::move(recorder_));
  for (const std::unique_ptr<Recorder>& recorder : ending_) recorder->wait();
  for (const std::future<std::string>& picture : pictures_) picture.wait();
  update();
  if (wish_ == Wish::kAskedFile)
    throw file_error(options_.record.value_or(""), "was not recorded, as play had not begun");
  if (asked_file_failed_) throw file_error(options_.record.value_or(""), "was not recorded to the end");
}

std::optional<Status::Recording> Capture::status() const {
  if (!recorder_) return std::nullopt;
  return Status::Recording{recorder_->seconds(), recorder_->dropped()};
}

}  // namespace sandreel
