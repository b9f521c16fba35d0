#pragma once

#include <glm/geometric.hpp>

#include <set>
#include <string>

#include "engine/engine.hpp"
#include "kit/either_solver.hpp"
#include "kit/pictures.hpp"
#include "kit/readback.hpp"
#include "kit/scripted.hpp"
#include "params/preset.hpp"

namespace sandreel::test {

inline Params with_particles(int particles, const std::string& preset = "sand") {
  Params params = load_preset(preset);
  params.particles = particles;
  return params;
}

/// An engine that is shown one shape after another.
class Show {
 public:
  explicit Show(const Params& params, std::uint64_t seed = 1) : Show(params, make_test_solver(seed)) {}
  Show(const Params& params, std::unique_ptr<Solver> solver)
      : scheduler_(params), engine_(std::move(solver)) {
    scheduler_.set_source(source_, Handover::kRestart);
  }

  Readback play(const Shape& shape, int frames, double rate = 30) {
    Frame next = frame_of(shape);
    if (!shown_.picture) shown_ = next;
    for (int frame = 0; frame < frames; ++frame) {
      next.time = shown_.time + 1 / rate;
      source_.frames = {shown_, next};
      while (scheduler_.time() < next.time) engine_.step(scheduler_.next_step(effort).value());
      shown_ = next;
    }
    return view({});
  }

  /// Plays a film whose frames are known ahead, and looks at each.
  void play_film(const std::function<Shape(int)>& shape_at, int frames,
                 const std::function<void(int, const Readback&)>& look) {
    play_frames([&](int frame) { return frame_of(shape_at(frame)); }, frames, look);
  }

  /// The same for any frames. It gives them their times.
  void play_frames(const std::function<Frame(int)>& frame_at, int frames,
                   const std::function<void(int, const Readback&)>& look) {
    const double start = scheduler_.time();
    source_.frames.clear();
    for (int frame = 0; frame <= frames; ++frame)
      source_.frames.emplace_back(frame_at(frame)).time = start + frame / 30.0;
    for (int frame = 1; frame <= frames; ++frame) {
      play_on(1);
      look(frame, view({}));
    }
    shown_ = source_.frames.back();
  }

  /// Through the frames that the source has.
  void play_on(int steps) {
    for (int step = 0; step < steps; ++step) {
      source_.now.time = scheduler_.time();
      engine_.step(scheduler_.next_step().value());
    }
  }

  /// As when the machine cannot keep up.
  void skip(double seconds) { scheduler_.jump_to(scheduler_.time() + seconds); }

  /// As when the video is paused.
  Readback hold(const Frame& frame, int steps) {
    source_.frames = {frame};
    for (int step = 0; step < steps; ++step) engine_.step(scheduler_.paused_step().value());
    return view({});
  }

  [[nodiscard]] Readback view(const Views& views) const {
    return Readback(engine_.snapshot(scheduler_.params(), views));
  }

  [[nodiscard]] const Engine& engine() const { return engine_; }
  void set(const Params& params) { scheduler_.set_params(params); }
  void set_shape(FrameShape shape) { scheduler_.set_shape(shape); }
  [[nodiscard]] bool at_rest() const { return engine_.at_rest(); }
  void use_tool(const ToolEvent& event) { scheduler_.add_tool_event(event); }
  ScriptedSource& source() { return source_; }

  float effort = 1;  ///< Of what it plays.

 private:
  ScriptedSource source_;
  Scheduler scheduler_;
  Engine engine_;
  Frame shown_;
};

inline double mean_of(const Readback& snapshot, const std::function<double(const Particle&)>& measure) {
  double total = 0;
  for (const Particle& grain : snapshot.particles) total += measure(grain);
  return total / static_cast<double>(snapshot.particles.size());
}

inline double fraction_in(const Readback& snapshot, const Shape& shape) {
  return mean_of(snapshot, [&](const Particle& grain) { return shape(grain.position) ? 1 : 0; });
}

inline double diameters_moved(const Readback& snapshot) {
  return mean_of(snapshot, [](const Particle& grain) {
    return glm::distance(grain.position, grain.start_position) / (2 * grain.radius);
  });
}

inline std::vector<glm::vec2> positions_of(const Snapshot& snapshot) {
  std::vector<glm::vec2> positions;
  for (const Particle& particle : snapshot.handle->read().particles) positions.push_back(particle.position);
  return positions;
}

inline std::set<std::uint64_t> ids_of(const Readback& snapshot) {
  std::set<std::uint64_t> ids;
  for (const Particle& grain : snapshot.particles) ids.insert(grain.id);
  return ids;
}

}  // namespace sandreel::test
