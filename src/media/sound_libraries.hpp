#pragma once

namespace sandreel {

/// libmpv tries one sound system after another, and some of their libraries print pages of errors when
/// they find nothing. This silences them. Call it before any thread is started.
void silence_sound_libraries();

}  // namespace sandreel
