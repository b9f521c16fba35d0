#include "engine/rebox.hpp"

#include <algorithm>

namespace sandreel {

SolverState reboxed(const SolverState& state, const StepInput& input) {
  const glm::vec2 old_box = state.sizing.box();
  const glm::vec2 box(input.aspect, 1);
  // The frame's height, in heights of a picture that fits inside it, or fills it.
  const auto frame_height = [&](float aspect) {
    if (input.shape.aspect == 0) return 1.F;
    const float by_width = aspect / input.shape.aspect;
    return input.shape.fill ? std::min(by_width, 1.F) : std::max(by_width, 1.F);
  };
  const float scale = frame_height(box.x) / frame_height(old_box.x);
  SolverState moved{Sizing(input.aspect), state.next_id, {}};
  moved.sizing.prepare(input.params, input.seconds);
  for (Particle particle : state.particles) {
    particle.start_position = particle.position = (particle.position - old_box / 2.F) * scale + box / 2.F;
    particle.start_radius = particle.radius *= scale;
    particle.velocity *= scale;
    const bool inside = glm::clamp(particle.position, glm::vec2(0), box) == particle.position;
    if (particle.layer == Layer::kHeld && !inside) particle.layer = Layer::kFalling;
    if (particle.layer == Layer::kHeld || input.params.pours()) moved.particles.push_back(particle);
  }
  std::stable_partition(moved.particles.begin(), moved.particles.end(),
                        [](const Particle& each) { return each.layer == Layer::kHeld; });
  return moved;
}

}  // namespace sandreel
