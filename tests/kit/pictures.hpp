#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <functional>

#include "source/source.hpp"
#include "support/picture.hpp"

namespace sandreel::test {

constexpr float kAspect = 4.F / 3;

/// Whether a point is white. Lengths are in picture heights, y up.
using Shape = std::function<bool(glm::vec2)>;

Shape disc(glm::vec2 centre, float radius);
Shape plain(bool white);
Frame frame_of(const Shape& shape, double time = 0);

/// The colour of a point, as 0xRRGGBB.
using Paint = std::function<std::uint32_t(glm::vec2)>;

Frame painted_frame(const Paint& paint, double time = 0);

/// The mean place, in picture heights with y up, and the fraction of the pixels that are bright.
struct Bright {
  glm::vec2 centre{};
  float fraction = 0;
};

Bright bright_part(const GreyPicture& picture);

}  // namespace sandreel::test
