#include "platform/fonts.hpp"

#include <fontconfig/fontconfig.h>

namespace sandreel {

void load_system_fonts() { FcInit(); }

}  // namespace sandreel
