#pragma once

#include <deque>
#include <functional>
#include <utility>

#include "kit/pictures.hpp"
#include "source/source.hpp"

namespace sandreel::test {

/// A source whose frames and clock are the test's to set.
class ScriptedSource final : public LiveSource {
 public:
  [[nodiscard]] const SourceInfo& info() const override { return abilities; }

  FramePair frames_at(std::uint32_t epoch, double time) override {
    if (epoch != now.epoch) return {};
    const double newest = now.time + abilities.lead;
    FramePair pair = pair_at(frames, std::min(time, newest));
    if (pair.next && pair.next->time > newest) pair.next.reset();
    return pair;
  }

  bool ended_by(double /*time*/) override { return false; }
  SoundLevels sound(double from, double to) override { return sounds(from, to); }
  [[nodiscard]] Transport transport() const override { return now; }

  void control(const ControlEdit& edit) override {
    edit(now.controls);
    now.running = !now.controls.paused;
  }

  void seek(double time) override {
    ++now.epoch;
    now.time = time;
  }

  std::optional<std::string> take_failure() override { return std::nullopt; }
  std::optional<std::string> take_warning() override { return std::nullopt; }
  std::vector<double> take_due_frames() override { return {}; }

  void pass(double wall_seconds) { now.time += now.running ? wall_seconds * now.controls.speed : 0; }

  SourceInfo abilities{.aspect = kAspect, .seekable = true, .lead = 1e9};
  std::deque<Frame> frames;
  std::function<SoundLevels(double, double)> sounds = [](double, double) { return SoundLevels{}; };
  Transport now;
};

}  // namespace sandreel::test
