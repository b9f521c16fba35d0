#include "viewer/layout.hpp"

#include <algorithm>

#include "support/numeric.hpp"

namespace sandreel {
namespace {

glm::ivec2 centred(Size size, Size room) {
  return {(room.width - size.width) / 2, (room.height - size.height) / 2};
}

}  // namespace

Layout lay_out(float aspect, bool poured, Size room, float density, Camera camera, const Views& views) {
  room = {std::max(room.width, 4), std::max(room.height, 4)};
  Layout layout{aspect, density, camera};
  if (views.reference != Reference::kNone && views.beside) {
    const Size left{room.width / 2, room.height};
    const Size top{room.width, room.height / 2};
    const bool side_by_side = fit(aspect, left).area() >= fit(aspect, top).area();
    room = side_by_side ? left : top;
    const Size size = fit(aspect, room);
    layout.reference = {
        centred(size, room) + (side_by_side ? glm::ivec2(room.width, 0) : glm::ivec2(0, room.height)), size};
  } else if (views.reference != Reference::kNone) {
    const Size size = fit(aspect, {room.width * 3 / 10, room.height * 3 / 10});
    const int margin = std::min(room.width, room.height) / 60;
    layout.reference = {{room.width - size.width - margin, room.height - size.height - margin}, size};
  }
  layout.shape = {to_float(room.width) / to_float(room.height)};
  layout.view = frame_box(poured ? layout.shape.aspect : aspect, room, camera);
  layout.framing = poured ? box_in_frame(aspect, layout.view) : layout.view;
  layout.corner = centred(layout.framing.size, room);
  return layout;
}

}  // namespace sandreel
