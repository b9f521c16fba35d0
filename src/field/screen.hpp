#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <optional>

#include "support/picture.hpp"

namespace sandreel {

/// Finds a green or blue screen in footage, from its pictures one after another. To be found, a screen must
/// surround its subject, and be purer and smoother than grass, sky or sea. It then counts for as long as some
/// of it is in view.
class ScreenFinder {
 public:
  /// Returns the screen's colour. `bars` are the pixels to leave out at each side, and above and below.
  std::optional<glm::vec3> observe(const ColourPicture& picture, glm::ivec2 bars);

 private:
  std::optional<glm::vec3> screen_;
  bool opening_ = true;  ///< There has been nothing but darkness or an empty screen.
};

}  // namespace sandreel
