#include "viewer/layout.hpp"

#include <algorithm>

#include "support/numeric.hpp"

namespace sandreel {
namespace {

glm::ivec2 centred(Size size, Size room) {
  return {(room.width - size.width) / 2, (room.height - size.height) / 2};
}

}  // namespace

Layout lay_out(float aspect, bool poured, Size room, float density, const Look& look, FrameShape film,
               const Views& views) {
  room = {std::max(room.width, 4), std::max(room.height, 4)};
  Layout layout{.aspect = aspect, .density = density, .zoom = look.zoom};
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
  const Size frame = film.aspect != 0 ? fit(film.aspect, room) : room;
  layout.shape = {to_float(frame.width) / to_float(frame.height), film.aspect != 0 && film.fill};
  layout.framing = frame_look(aspect, frame, poured, layout.shape.fill, look);
  layout.corner = centred(layout.framing.size, room);
  return layout;
}

}  // namespace sandreel
