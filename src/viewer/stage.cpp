#include "viewer/stage.hpp"

#include <algorithm>

namespace sandreel {
namespace {

glm::ivec2 centred(Size size, Size room) {
  return {(room.width - size.width) / 2, (room.height - size.height) / 2};
}

}  // namespace

Stage set_stage(float aspect, Size room, float density, Camera camera, const Views& views) {
  room = {std::max(room.width, 4), std::max(room.height, 4)};
  Stage stage{aspect, density, camera};
  if (views.reference != Reference::kNone && views.beside) {
    const Size left{room.width / 2, room.height};
    const Size top{room.width, room.height / 2};
    const bool abreast = fit(aspect, left).area() >= fit(aspect, top).area();
    room = abreast ? left : top;
    const Size size = fit(aspect, room);
    stage.reference = {
        centred(size, room) + (abreast ? glm::ivec2(room.width, 0) : glm::ivec2(0, room.height)), size};
  } else if (views.reference != Reference::kNone) {
    const Size size = fit(aspect, {room.width * 3 / 10, room.height * 3 / 10});
    const int margin = std::min(room.width, room.height) / 60;
    stage.reference = {{room.width - size.width - margin, room.height - size.height - margin}, size};
  }
  stage.framing = frame_box(aspect, room, camera);
  stage.corner = centred(stage.framing.size, room);
  return stage;
}

}  // namespace sandreel
