#include "engine/engine.hpp"

#include <cassert>

#include "engine/inspection.hpp"
#include "engine/rebox.hpp"
#include "pour/edges.hpp"
#include "solver/flock.hpp"
#include "support/numeric.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {

void Engine::step(const StepInput& given) {
  const double keying_began = wall_time();
  const StepInput input = keyer_.keyed(given);
  const double keying_seconds = wall_time() - keying_began;
  assert(input.seconds > 0 && input.end_time >= input.start_time);
  assert(input.blend_start >= 0 && input.blend_start <= input.blend_end && input.blend_end <= 1);
  const bool restarts = !target_ || input.restart;
  if (restarts) {
    solver_->reset(input.aspect);
  } else if (input.aspect != last_.aspect) {
    solver_->restore(reboxed(solver_->read_state(), input));
  }
  const bool other_footage = restarts || input.new_source || input.aspect != last_.aspect;
  const bool by_dye = input.params.rendition == Rendition::kDye;
  if (other_footage || by_dye != (last_.params.rendition == Rendition::kDye)) {
    targets_ = {};
    forecast_ = {};
    dye_forecast_ = {};
  }
  const Size grid = solver_->prepare(input.params, input.seconds);
  const double began = wall_time();
  pours_only_to_open_ =
      !input.fills_frame && (pours_only_to_open_ || input.params.pours() || input.transitions.closing);
  const Stage stage = stage_for(input.aspect, pours_only_to_open_ ? FrameShape{} : input.shape);
  const glm::vec2 fraying = input.params.pours() ? fray_depths(stage) : glm::vec2(0);
  auto [from, to, horizon] =
      by_dye ? dye_forecast_.follow(input, stage, grid, fraying)
             : DyeForecast::Step{targets_.target_for(input.from, input.params, grid, fraying),
                                 targets_.target_for(input.to, input.params, grid, fraying),
                                 {}};
  const std::optional<Sweep> sweep = transit_.apply(input, stage, {&to, &from, &horizon.target});
  horizon.colours = transit_.coloured(horizon.colours);
  std::vector<Demand> demands = by_dye ? std::vector<Demand>() : forecast_.demands_for(input, targets_);
  if (sweep) demands.clear();
  const float picture_seconds = to_float(wall_time() - began + keying_seconds);
  stats_ = solver_->step({*from, *to, input.seconds, input.blend_start, input.blend_end, input.tool_events,
                          input.beat, input.params.trail, input.effort, stage, demands, interrupted_,
                          input.params.dyes() ? &horizon : nullptr, sweep ? &*sweep : nullptr});
  stats_.times.picture = picture_seconds;
  // These pass, and no one asked for those values.
  if (input.blending || input.transitions.opening || input.params.hold < 1) stats_.limits.clear();
  if (pours_only_to_open_) stats_.pour.reset();
  if (input.fills_frame && !stats_.pour) stats_.pour.emplace();
  target_ = input.blend_end < 0.5F ? from : to;
  last_ = input;
}

Snapshot Engine::snapshot(const Look& look, const Views& views) const {
  assert(target_ != nullptr);
  const Physics& physics = last_.params;
  const Frame& frame = last_.blend_end < 0.5F ? last_.from : last_.to;
  Snapshot snapshot;
  snapshot.start_time = last_.start_time;
  snapshot.time = last_.end_time;
  snapshot.aspect = last_.aspect;
  snapshot.boids = physics.simulation == SimulationKind::kBoids;
  snapshot.tones = targets_.draws_tones();
  snapshot.tones_lost = targets_.saw_tones() && physics.rendition == Rendition::kSilhouette;
  snapshot.dyed = physics.dyes();
  snapshot.signals = last_.signals;
  snapshot.closing = static_cast<bool>(last_.transitions.closing);
  snapshot.stats = stats_;
  snapshot.stage = stage_for(last_.aspect, stats_.pour ? last_.shape : FrameShape{});
  const bool takes_colours = look.colouring == Colouring::kPicture && !physics.dyes();
  snapshot.handle =
      solver_->particles(look.colouring, takes_colours ? transit_.coloured(frame.colour).get() : nullptr);
  if (look.overlay && snapshot.boids)
    snapshot.overlay =
        overlay_of(snapshot.handle->read().particles, physics, {last_.aspect, 1}, solver_->read_fields());
  add_views(views, {*solver_, physics, frame, *target_}, snapshot);
  return snapshot;
}

bool Engine::at_rest() const {
  constexpr float kRestingRadii = 0.003F;
  constexpr float kRestingRadiiInTones =
      0.008F;  // grains that do not touch creep for long, by under a pixel a second
  return !stats_.tools_active &&
         solver_->at_rest(targets_.draws_tones() ? kRestingRadiiInTones : kRestingRadii);
}

int analysis_rows(const Physics& physics, float aspect) {
  // A frame's colours have half its rows.
  return force_grid(to_float(physics.particles), aspect).height * (physics.dyes() ? 4 : 3) / 2;
}

}  // namespace sandreel
