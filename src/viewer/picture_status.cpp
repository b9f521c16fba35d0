#include "viewer/picture_status.hpp"

#include <algorithm>

#include "dem/stepping.hpp"
#include "pour/pour.hpp"
#include "support/numeric.hpp"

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
  Physics used = held_physics(physics);
  if (moment.state.effort < 1)
    used.substeps = std::clamp(round_to_int(snapshot->stats.substeps), 1, physics.substeps);
  status.figures = contact_figures(used, snapshot->stats.mean_radius);
  // The solver cuts its substeps to fit the frames.
  if (!moment.state.frozen && !snapshot->stats.limits.empty()) status.figures.limits = snapshot->stats.limits;
  if (used.substeps < physics.substeps)
    status.figures.limits.push_back({"substeps", "", to_float(used.substeps)});
}

}  // namespace sandreel
