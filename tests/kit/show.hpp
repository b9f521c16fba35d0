#pragma once

#include <glm/geometric.hpp>

#include <set>
#include <string>

#include "engine/engine.hpp"
#include "kit/pictures.hpp"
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
  explicit Show(const Params& params, std::uint64_t seed = 1) : engine_(params, kAspect, seed) {}

  Snapshot play(const Shape& shape, int frames, double rate = 30) {
    Frame next = frame_of(shape);
    if (!shown_.picture) shown_ = next;
    for (int frame = 0; frame < frames; ++frame) {
      next.time = shown_.time + 1 / rate;
      while (engine_.time() < next.time) engine_.step(shown_, next, next.time);
      shown_ = next;
    }
    return engine_.snapshot();
  }

  void set(const Params& params) { engine_.set_params(params); }
  Engine& engine() { return engine_; }

 private:
  Engine engine_;
  Frame shown_;
};

inline double mean_of(const Snapshot& snapshot, const std::function<double(const Particle&)>& measure) {
  double total = 0;
  for (const Particle& grain : snapshot.particles) total += measure(grain);
  return total / static_cast<double>(snapshot.particles.size());
}

inline double share_in(const Snapshot& snapshot, const Shape& shape) {
  return mean_of(snapshot, [&](const Particle& grain) { return shape(grain.position) ? 1 : 0; });
}

inline double diameters_moved(const Snapshot& snapshot) {
  return mean_of(snapshot, [](const Particle& grain) {
    return glm::distance(grain.position, grain.earlier_position) / (2 * grain.radius);
  });
}

inline std::set<std::uint64_t> ids_of(const Snapshot& snapshot) {
  std::set<std::uint64_t> ids;
  for (const Particle& grain : snapshot.particles) ids.insert(grain.id);
  return ids;
}

}  // namespace sandreel::test
