#include "kit/pictures.hpp"

#include <glm/geometric.hpp>

#include "field/grid.hpp"
#include "support/numeric.hpp"

namespace sandreel::test {
namespace {

glm::vec2 place_of(int x, int y, Size size) {
  return glm::vec2(x + 0.5, size.height - y - 0.5) / to_float(size.height);
}

}  // namespace

Shape disc(glm::vec2 centre, float radius) {
  return [=](glm::vec2 point) { return glm::distance(point, centre) < radius; };
}

Shape plain(bool white) {
  return [=](glm::vec2 /*point*/) { return white; };
}

Frame frame_of(const Shape& shape, double time) {
  return painted_frame([&](glm::vec2 point) { return shape(point) ? 0xFFFFFFU : 0U; }, time);
}

Frame painted_frame(const Paint& paint, double time) {
  auto grey = std::make_shared<GreyPicture>(Size{240, 180});
  auto colour = std::make_shared<ColourPicture>(Size{120, 90});
  each_cell(grey->size,
            [&](int x, int y) { grey->row(y)[x] = brightness_of(paint(place_of(x, y, grey->size))); });
  each_cell(colour->size,
            [&](int x, int y) { colour->row(y)[x] = 0xFF000000U | paint(place_of(x, y, colour->size)); });
  return {time, grey, colour};
}

Bright bright_part(const GreyPicture& picture) {
  glm::dvec2 sum(0);
  double count = 0;
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      if (picture.row(y)[x] < 90) continue;
      sum += glm::dvec2(place_of(x, y, picture.size));
      ++count;
    }
  }
  return {sum / count, to_float(count / static_cast<double>(picture.size.area()))};
}

}  // namespace sandreel::test
