#pragma once

#include <deque>
#include <vector>

#include "opengl/objects.hpp"

struct ImDrawData;

namespace sandreel {

/// Draws one window of a frame.
void render_alone(const ImDrawData& frame, int index);

/// Draws ImGui's windows, and copies back the pixels of the opaque ones that have not changed. On software
/// OpenGL, drawing the panel anew costs more than drawing the sand.
class LayerCache {
 public:
  void render(const ImDrawData& frame, int index);
  void forget() { layers_.clear(); }

 private:
  struct Layer {
    std::vector<char> vertices;
    Region region;
    GlCanvas pixels;
  };

  std::deque<Layer> layers_;
};

}  // namespace sandreel
