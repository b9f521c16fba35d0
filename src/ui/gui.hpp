#pragma once

#include <SDL_events.h>
#include <SDL_video.h>

#include <optional>
#include <vector>

#include "params/params.hpp"
#include "ui/command.hpp"
#include "ui/layer_cache.hpp"
#include "ui/panel.hpp"
#include "ui/status.hpp"

namespace sandreel {

/// Dear ImGui in an SDL window, with the panel and the timeline. The window's OpenGL context must be
/// current for all its life.
class Gui {
 public:
  Gui(SDL_Window* window, bool visible, bool software_gl);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  [[nodiscard]] bool visible() const { return visible_; }
  void toggle() { visible_ = !visible_; }

  /// Passes an event to the controls, or turns it into a command.
  void handle(const SDL_Event& event, std::vector<Command>& commands);

  /// Draws over the bound framebuffer. The controls edit `params` and add to `commands`.
  void draw(const Status& status, Params& params, std::vector<Command>& commands);

 private:
  Panel panel_;
  std::optional<LayerCache> cache_;
  bool visible_;
  std::optional<glm::vec2> pointer_;  ///< Where the mouse is, while it is in the window or dragging.
  std::optional<glm::vec2> press_;    ///< Where a button went down since the last draw.
};

}  // namespace sandreel
