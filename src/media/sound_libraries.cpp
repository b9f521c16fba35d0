#include "media/sound_libraries.hpp"

#include <dlfcn.h>

#include <cstdlib>

namespace sandreel {
namespace {

// NOLINTNEXTLINE(cert-dcl50-cpp): ALSA's handler is variadic
void ignore_alsa(const char* /*file*/, int /*line*/, const char* /*function*/, int /*code*/,
                 const char* /*format*/, ...) {}
void ignore_jack(const char* /*message*/) {}

/// The setter is looked up, since only some builds of libmpv bring its library along.
template <typename Handler>
void install(const char* setter, Handler* handler) {
  if (void* found = dlsym(RTLD_DEFAULT, setter)) reinterpret_cast<void (*)(Handler*)>(found)(handler);
}

}  // namespace

void silence_sound_libraries() {
  setenv("PIPEWIRE_DEBUG", "0", 0);   // NOLINT(concurrency-mt-unsafe)
  setenv("ALSOFT_LOGLEVEL", "0", 0);  // NOLINT(concurrency-mt-unsafe)
  install("snd_lib_error_set_handler", ignore_alsa);
  install("jack_set_error_function", ignore_jack);
}

}  // namespace sandreel
