#include "viewer/picture_status.hpp"

#include "dem/stepping.hpp"
#include "pour/pour.hpp"

namespace sandreel {

void describe_picture(const Layout& layout, Status& status) {
  const Framing& framing = layout.framing;
  status.zoom = layout.zoom;
  status.seen = {framing.to_box({0, framing.size.height}, layout.aspect),
                 framing.to_box({framing.size.width, 0}, layout.aspect)};
  status.picture_origin =
      (glm::vec2(layout.corner) + framing.to_pixels({0, 0}, layout.aspect)) / layout.density;
  status.points_per_height = framing.extent / glm::vec2(layout.aspect, -1) / layout.density;
  if (layout.reference) status.reference_corner = glm::vec2(layout.reference->corner) / layout.density;
}

void describe_physics(const Moment& moment, const Physics& physics, Status& status) {
  const Snapshot* snapshot = moment.state.snapshot.get();
  if (snapshot == nullptr || snapshot->stats.mean_radius == 0) return;
  status.sample = snapshot->sample;
  if (physics.simulation != SimulationKind::kSand) return;
  status.figures = contact_figures(held_physics(physics), snapshot->stats.mean_radius);
  // The solver cuts its substeps to fit the frames, and may shed some.
  if (!moment.state.frozen && !snapshot->stats.limits.empty()) status.figures.limits = snapshot->stats.limits;
}

}  // namespace sandreel
