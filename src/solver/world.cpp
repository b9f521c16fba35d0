#include "solver/world.hpp"

#include <algorithm>
#include <cassert>

#include "support/numeric.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {

World::World(const SolverState& state, std::uint64_t seed, Particles& particles)
    : World(state.sizing.box().x, seed, state.next_id) {
  sizing_ = state.sizing;
  for (const Particle& particle : state.held()) population_.restore(particle, sizing_.scale(), particles);
  if (state.loose().empty()) return;
  pour_.emplace(box_, population_.active_count());
  pour_->restore(state.loose(), population_);
}

Size World::prepare(const Physics& physics, float seconds) {
  asked_ = physics;
  physics_ = held_physics(physics);
  times_ = {};
  sizing_.prepare(physics, seconds);
  const Size grid = sizing_.grid();
  if (drive_.size() != grid) {
    drive_ = VectorField(grid);
    wind_.emplace(grid);
  }
  return grid;
}

void World::begin_step(const SolverStep& step, Particles& particles) {
  assert(step.from.cover.size() == drive_.size() && step.to.cover.size() == drive_.size());
  trails_.retag(population_.begin_step(particles));
  if (!physics_.leaves_marks()) {
    marks_.reset();
  } else {
    if (!marks_ || marks_->size() != drive_.size()) marks_.emplace(drive_.size(), box_);
    marks_->age(step.seconds, physics_.streaks, physics_.mark_time);
  }
  tools_.begin_step(step.tool_events, physics_.beat * step.beat, marks_ && physics_.mark_time > 0);
  if (physics_.pours() && !pour_) pour_.emplace(box_, population_.active_count());
  if (pour_) pour_->begin_step(asked_, sizing_.full_scale(), step.stage, step.effort, step.seconds);
  if (pour_ && !physics_.pours() && pour_->counts().in_air == 0) pour_.reset();
}

void World::act(const ToolActions& actions, Particles& particles) {
  for (const Blow& blow : actions.blows) {
    const KickRule rule = kick_rule(blow, rarity_of(blow, physics_), box_, target_);
    if (pour_ && blow.cause != kBeatCause) pour_->kick_heap(rule);
    population_.kick(particles, rule);
  }
  apply(actions.stamps, box_, target_);
  if (!marks_) return;
  for (const Stamp& touch : actions.finger) marks_->draw(touch.centre, touch.radius);
  marks_->apply(target_.cover);
}

void World::update(const SolverStep& step, float elapsed, float seconds, Particles& particles) {
  assert(seconds > 0 && elapsed >= seconds);
  std::optional<Stopwatch> watch(times_.population);
  blend(step.from, step.to, step.blend_at(elapsed + physics_.lookahead), target_);
  act(tools_.update(seconds, step.fraction_of_rest(elapsed, seconds)), particles);
  update_seconds_ = seconds;
  sizing_.update(physics_, target_.white_fraction, seconds);
  const GrainScale scale = sizing_.scale();
  if (pour_ && physics_.pours()) {
    pour_->exchange(sizing_.count(), step.demands, elapsed - seconds, seconds,
                    {target_, scale, density_, population_, particles});
  } else {
    balancer_.balance(sizing_.active_count(physics_, target_.white_fraction), step.to, scale, density_,
                      population_, particles);
  }
  population_.age(seconds, physics_, scale, density(), particles);
  watch.reset();
  if (pour_) pour_->advance(seconds, step.interrupted);
}

const VectorField& World::solve_wind(const DriveRule& rule) {
  const Stopwatch watch(times_.wind);
  const Grid& cover = pour_ && physics_.pours() ? pour_->cover_for_wind(target_, density_) : target_.cover;
  const Grid& pressure =
      physics_.wind ? wind_->pressure(density(), cover, physics_.wind_leak) : wind_->still();
  stencils().drive(pressure, target_.distance, box_ / glm::vec2(pressure.width(), pressure.height()), rule,
                   drive_);
  if (marks_ && physics_.streaks > 0) marks_->note_motion(drive_, 1 / rule.damping, update_seconds_);
  return drive_;
}

}  // namespace sandreel
