#pragma once

#include <glm/vec2.hpp>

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

/// The mean place, in picture heights with y up, and the fraction of the pixels that are bright.
struct Bright {
  glm::vec2 centre{};
  float fraction = 0;
};

Bright bright_part(const GreyPicture& picture);

}  // namespace sandreel::test
