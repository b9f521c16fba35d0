#pragma once

#include <cstdint>

#include "snapshot/sample.hpp"
#include "support/picture.hpp"

namespace sandreel {

// The colours of what it shows, as 0xRRGGBB.
constexpr std::uint32_t kOverlapColour = 0xFF4A3A;
constexpr std::uint32_t kForceColour = 0xFFD978;
constexpr std::uint32_t kMotionColour = 0x6CD4FF;

/// Fills a square picture with a sample's discs, their overlaps, their motion against each other, and the
/// contacts whose overlap is above `usual_overlap`, the wider the more. The corners are transparent.
void draw_lens(const Sample& sample, float usual_overlap, ColourPicture& picture);

}  // namespace sandreel
