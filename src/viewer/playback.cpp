#include "viewer/playback.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

namespace sandreel {
namespace {
constexpr double kFormingSeconds = 0.3;
}

Playback::Playback(Video video, std::optional<std::filesystem::path> path, PlayRange range,
                   const Params& params, std::uint64_t seed)
    : video_(std::move(video)),
      path_(std::move(path)),
      range_(range),
      directions_{params},
      player_(video_, analysis_size(video_, analysis_rows(params, video_.aspect)), range, {}),
      worker_(player_, video_, directions_, seed) {}

Status::Source Playback::source() const {
  const std::string rate =
      video_.still ? "a still picture" : fmt::format("{:.4g} frames a second", 1 / video_.rate.interval());
  return {std::filesystem::path(video_.bytes.name()).filename().string(),
          fmt::format("{}×{}, {}, {} sound", video_.stored_size.width, video_.stored_size.height, rate,
                      video_.sound_stream < 0 ? "no" : "with"),
          video_.duration};
}

Transport Playback::transport() const {
  Transport transport = player_.transport();
  transport.controls.paused = transport.controls.paused && !starting_;
  return transport;
}

void Playback::control(const ControlEdit& edit) {
  bool playing = false;
  player_.control([&](PlayControls& controls) {
    controls.paused = controls.paused && !starting_;
    edit(controls);
    playing = !controls.paused;
    starting_ = starting_ && playing;
    controls.paused = !playing || starting_;
  });
  if (playing && frozen()) freeze(false);
}

void Playback::pause() {
  starting_ = false;
  player_.control([](PlayControls& controls) { controls.paused = true; });
}

void Playback::freeze(bool on) {
  if (on) pause();
  Directions directions = directions_;
  directions.frozen = on;
  send(directions);
}

void Playback::single_step() {
  Directions directions = directions_;
  ++directions.single_steps;
  send(directions);
}

void Playback::direct(const Params& params, const Views& views, const Hand& hand, bool unseen) {
  if (unseen != directions_.unseen)
    player_.control([=](PlayControls& controls) { controls.unseen = unseen; });
  send({params, views, hand, directions_.frozen, directions_.single_steps, unseen});
}

void Playback::send(const Directions& directions) {
  if (std::exchange(directions_, directions) != directions) worker_.direct(directions);
}

const Moment& Playback::advance(const Viewing& viewing) {
  if (starting_ && first_shown_ && viewing.wall > *first_shown_ + kFormingSeconds) {
    starting_ = false;
    player_.control([](PlayControls& controls) { controls.paused = false; });
  }
  playhead_.add(worker_.take_states());
  return playhead_.advance(player_.transport(), viewing);
}

void Playback::shown(double wall) { first_shown_ = first_shown_.value_or(wall); }

}  // namespace sandreel
