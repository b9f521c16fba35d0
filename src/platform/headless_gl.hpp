#pragma once

#include <memory>

#include "opengl/context.hpp"

namespace sandreel {

/// On a GPU, or else in software if that will do. Null if there is none. Linux needs no display for it.
std::unique_ptr<HeadlessGl> open_headless_gl(GlKind least);

}  // namespace sandreel
