#pragma once

#include <memory>

#include "film/options.hpp"
#include "platform/opengl.hpp"

namespace sandreel {

/// Draws snapshots for a film, with no display: on a GPU if there is one, unless the options say otherwise.
class OffscreenRenderer {
 public:
  /// Throws Error if OpenGL was asked for, and there is none.
  explicit OffscreenRenderer(const RenderOptions& options);

  /// The picture lasts until the next call.
  const ColourPicture& draw(const Snapshot& snapshot, Size size);

 private:
  const RenderOptions& options_;
  std::unique_ptr<HeadlessGl> gl_;
  std::unique_ptr<Renderer> renderer_;
  ColourPicture picture_;
};

}  // namespace sandreel
