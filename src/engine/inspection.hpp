#pragma once

#include <memory>
#include <span>

#include "engine/contact_survey.hpp"
#include "field/target.hpp"
#include "sim/world.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// Adds the strokes of the views that are asked for.
void annotate(const Views& views, const World& world, std::span<const Touch> touches, Snapshot& snapshot);

/// All but the times. `toned` says that the target asks for densities, and not for a silhouette.
Vitals measure(const Snapshot& snapshot, const Target& target, bool toned, std::span<const Touch> touches);

/// The frame in colour, at its full size.
std::shared_ptr<const ColourPicture> source_picture(const Frame& frame);

std::shared_ptr<const ColourPicture> mask_picture(const Grid& cover);

}  // namespace sandreel
