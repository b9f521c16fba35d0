#include "film/capture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <filesystem>
#include <memory>
#include <utility>

#include "film/names.hpp"
#include "film/png_writer.hpp"
#include "platform/quitting.hpp"
#include "store/embedded_look.hpp"
#include "support/channel.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"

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

constexpr std::size_t kMaxPendingPictures = 8;

}  // namespace

void Recordings::record_to(const std::filesystem::path& path, bool whole_window) {
  assert(!current_);
  if (status_of(path).kind != FileKind::kPipe) OutputFile{path};  // fails before play begins
  requested_path_ = path;
  current_ = {.requested = true, .whole_window = whole_window};
}

void Recordings::toggle(bool whole_window) {
  if (current_) return stop();
  current_ = {.requested = false, .whole_window = whole_window};
}

void Recordings::stop() {
  sound_.reset();
  std::optional<Recording> recording = std::exchange(current_, std::nullopt);
  if (recording && recording->recorder) {
    recording->recorder->stop();
    ending_.push_back(std::move(*recording));
  } else if (recording && recording->requested && requested_failure_.empty()) {
    requested_failure_ = "was not recorded, as play had not begun";
  }
}

bool Recordings::needs_picture(double wall) const {
  return current_ && (current_->recorder ? current_->recorder->overdue(wall) : !current_->requested);
}

void Recordings::add(const DrawnPicture& shown) {
  if (!current_) return;
  Recording& recording = *current_;
  if (recording.recorder ? !recording.recorder->wants(shown.wall) : recording.requested && shown.starting)
    return;
  try {
    record(recording, shown);
  } catch (const Error& problem) {
    messages_.error(problem.what());
    if (recording.requested) requested_failure_ = kUnfinished;
    stop();
  }
}

std::unique_ptr<Recorder> Recordings::begin(const Recording& recording, const DrawnPicture& shown,
                                            Size size) const {
  const Video& video = shown.video;
  const std::filesystem::path path =
      recording.requested ? requested_path_ : default_name(video.file.name(), ".mp4");
  const FilmSpec spec{
      .path = path,
      .size = {std::max(size.width, 2), std::max(size.height, 2)},
      .rate = options_.fps ? as_fraction(*options_.fps) : live_rate(video, smooth_, film_format(path)),
      .quality = options_.quality,
      .replaceable = options_.replaceable,
      .settings = film_settings(shown.show(), options_.seed)};
  // A recording that a key began, or of a list, always gets a sound track, since a video with sound may
  // follow.
  return std::make_unique<Recorder>(
      spec, video.sound_stream >= 0 || video.microphone || !recording.requested || shown.in_list);
}

void Recordings::record(Recording& recording, const DrawnPicture& shown) {
  ColourPicture picture = cropped_to_even(shown.read_pixels(recording.whole_window));
  if (!recording.recorder) recording.recorder = begin(recording, shown, picture.size);

  recording.recorder->add(shown.wall, std::move(picture), sound_position(shown), shown.transport.running);
}

SoundPosition Recordings::sound_position(const DrawnPicture& shown) {
  const Transport& transport = shown.transport;
  const PlayControls& controls = transport.controls;
  if (const std::shared_ptr<Microphone>& microphone = shown.video.microphone) {
    constexpr double kPictureDelay = 0.06;  // seconds that a camera takes to be shown, or the sand to answer
    return {.source = nullptr,
            .time = microphone->time_at(shown.wall) - controls.sound_delay - kPictureDelay,
            .microphone = transport.running ? microphone : nullptr};
  }
  const std::optional<SoundSource> sound = shown.video.sound();
  if (!sound) {
    sound_.reset();
  } else if (!sound_ || sound_->file.bytes != sound->file.bytes) {
    auto own = std::make_shared<SoundSource>(*sound);
    own->file.waits = !own->file.feed;
    if (!own->file.local()) own->file.cancelled = quit_requested;
    sound_ = std::move(own);
  }
  // Using the picture's own time cancels the display's delay, unless the picture is from before a seek.
  const double time =
      std::abs(shown.time - transport.time) < kInStep * controls.speed ? shown.time : transport.time;
  return {transport.running ? sound_ : nullptr, time - controls.sound_delay, controls.speed, controls.gain()};
}

void Recordings::announce(const Recorder::Report& report) {
  if (!report.failure.empty()) return messages_.error(report.failure);
  std::string text = fmt::format("recorded {:.1f} s to {}", report.seconds, report.name);
  if (report.dropped > 0)
    text += fmt::format("; {} frames were dropped, as the encoder could not keep up", report.dropped);
  if (report.repeated > 0)
    text +=
        fmt::format("; {} frames repeat the one before, as no picture was drawn in time", report.repeated);
  messages_.info(text);
}

void Recordings::update() {
  if (current_ && current_->recorder && current_->recorder->report()) stop();
  std::erase_if(ending_, [this](const Recording& recording) {
    const std::optional<Recorder::Report> report = recording.recorder->report();
    if (!report) return false;
    announce(*report);
    if (recording.requested && !report->failure.empty()) requested_failure_ = kUnfinished;
    return true;
  });
}

bool Recordings::drain() {
  stop();
  update();
  return ending_.empty();
}

void Recordings::finish() {
  stop();
  for (const Recording& recording : ending_) recording.recorder->wait();
  update();
  if (!requested_failure_.empty()) throw file_error(requested_path_, requested_failure_);
}

void Screenshots::add(const DrawnPicture& shown) {
  try {
    if (const std::optional<bool> whole_window = std::exchange(requested_, std::nullopt))
      save(shown, *whole_window);
  } catch (const Error& problem) {
    messages_.error(problem.what());
  }
}

void Screenshots::save(const DrawnPicture& shown, bool whole_window) {
  if (saving_.size() >= kMaxPendingPictures) return messages_.echo("Still saving the last pictures");
  auto file =
      std::make_unique<OutputFile>(default_name(shown.video.file.name(), ".png"), FileSet(), Draft::kUsable);
  saving_.push_back(
      std::async(std::launch::async, [file = std::move(file), picture = shown.read_pixels(whole_window),
                                      settings = film_settings(shown.show(), seed_)] {
        file->write(PngEncoder(picture.size, settings).encode(picture));
        file->commit();
        return file->path();
      }));
}

void Screenshots::update() {
  std::erase_if(saving_, [this](std::future<std::filesystem::path>& picture) {
    if (!ready(picture)) return false;
    try {
      messages_.info("saved " + picture.get().string());
    } catch (const Error& problem) {
      messages_.error(problem.what());
    }
    return true;
  });
}

void Screenshots::finish() {
  for (const std::future<std::filesystem::path>& picture : saving_) picture.wait();
  update();
}

}  // namespace sandreel
