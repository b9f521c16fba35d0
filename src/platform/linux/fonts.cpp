#include "platform/fonts.hpp"

#include <fontconfig/fontconfig.h>

namespace sandreel {

void load_system_fonts() { FcInit(); }

const char* const kFontList = "'fc-list : family'";

}  // namespace sandreel
