#pragma once

#include "support/picture.hpp"

namespace sandreel {

/// Whether it is more than grey, however muted or dark. A small coloured badge does not count.
bool is_colourful(const ColourPicture& picture);

/// Whether it has colours that one ink on one ground cannot give, as a flag or a cartoon has.
bool has_several_inks(const ColourPicture& picture);

/// Whether what is opaque has more than one colour or tone. The picture is over black, at half the size of
/// its `shape`.
bool varies_within(const ColourPicture& picture, const GreyPicture& shape);

}  // namespace sandreel
