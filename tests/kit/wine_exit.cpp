// Preloaded under Wine, whose server kills a process that is still there half a second after its Windows
// program has ended. The exit status is then lost, so Wine's processes leave without unloading Linux's
// libraries.
#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string_view>

namespace {
// Wine soon renames its process.
const bool kIsWine = std::string_view(program_invocation_short_name).starts_with("wine");
}  // namespace

extern "C" void exit(int status) noexcept {
  if (!kIsWine) reinterpret_cast<void (*)(int)>(dlsym(RTLD_NEXT, "exit"))(status);
  _exit(status);
}
