#include "platform/system.hpp"

#include <alsa/asoundlib.h>
#include <glib.h>
#include <jack/jack.h>
#include <linux/sock_diag.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "support/messages.hpp"
#include "support/owned.hpp"

namespace sandreel {
namespace {

std::atomic<bool (*)()> interrupt_handler;

void on_signal(int number) {
  if (interrupt_handler.load()()) return;
  (void)std::signal(number, SIG_DFL);
  (void)std::raise(number);
}

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): ALSA's handler is variadic
void ignore_alsa(const char* /*file*/, int /*line*/, const char* /*function*/, int /*code*/,
                 const char* /*format*/, ...) {}

}  // namespace

void prepare_process() {
#ifdef __GLIBC__                       // which would keep freed blocks of up to 32 MB
  mallopt(M_MMAP_THRESHOLD, 4 << 20);  // NOLINT(concurrency-mt-unsafe)
  mallopt(M_TRIM_THRESHOLD, 8 << 20);  // NOLINT(concurrency-mt-unsafe)
#endif
  // libmpv and RtMidi try one sound system after another, and some print pages when they find nothing.
  setenv("PIPEWIRE_DEBUG", "0", 0);   // NOLINT(concurrency-mt-unsafe)
  setenv("ALSOFT_LOGLEVEL", "0", 0);  // NOLINT(concurrency-mt-unsafe)
  snd_lib_error_set_handler(ignore_alsa);
  jack_set_error_function([](const char* /*message*/) {});
}

void on_interrupts(bool (*interrupted)()) {
  interrupt_handler = interrupted;
  (void)std::signal(SIGINT, on_signal);
  (void)std::signal(SIGTERM, on_signal);
  if (std::signal(SIGHUP, on_signal) == SIG_IGN) (void)std::signal(SIGHUP, SIG_IGN);  // as under nohup
  (void)std::signal(SIGPIPE, SIG_IGN);
  (void)std::signal(SIGXFSZ, SIG_IGN);
}

void report_failure(const std::string& text) { print_message(text); }

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

std::string for_shell(const std::string& word) {
  const auto plain = [](char letter) {
    return g_ascii_isalnum(letter) || std::string_view("-_./=:+,").find(letter) != std::string_view::npos;
  };
  return std::ranges::all_of(word, plain) ? word : Owned<char, g_free>(g_shell_quote(word.c_str())).get();
}

void lower_thread_priority() { (void)setpriority(PRIO_PROCESS, 0, 15); }

unsigned dropped_datagrams(int socket) {
  std::array<std::uint32_t, SK_MEMINFO_VARS> counts{};
  socklen_t size = sizeof counts;
  (void)getsockopt(socket, SOL_SOCKET, SO_MEMINFO, counts.data(), &size);
  return counts[SK_MEMINFO_DROPS];
}

const char* const kHomeVariable = "HOME";
const char* const kSettingsVariable = "XDG_CONFIG_HOME";

// Not /tmp, which is often in memory.
std::filesystem::path scratch_place() {
  const char* chosen = g_getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
}

}  // namespace sandreel
