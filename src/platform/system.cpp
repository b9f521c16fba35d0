#include "platform/system.hpp"

#include <alsa/asoundlib.h>
#include <fmt/chrono.h>
#include <jack/jack.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>
#include <iostream>

namespace sandreel {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> folder_in(const char* variable) {
  const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets one by now
  if (value == nullptr || !fs::path(value).is_absolute()) return std::nullopt;
  return value;
}

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): ALSA's handler is variadic
void ignore_alsa(const char* /*file*/, int /*line*/, const char* /*function*/, int /*code*/,
                 const char* /*format*/, ...) {}

}  // namespace

std::optional<fs::path> home_folder() { return folder_in("HOME"); }

std::string with_home(const std::string& path) {
  const std::optional<fs::path> home = home_folder();
  return home && (path == "~" || path.starts_with("~/")) ? home->string() + path.substr(1) : path;
}

std::optional<fs::path> config_folder() {
  if (const std::optional<fs::path> folder = folder_in("XDG_CONFIG_HOME")) return *folder / "sandreel";
  if (const std::optional<fs::path> home = home_folder()) return *home / ".config" / "sandreel";
  return std::nullopt;
}

fs::path default_output_folder() {
  std::error_code problem;
  const fs::path folder = fs::current_path(problem);
  return problem || access(folder.c_str(), W_OK) != 0 ? home_folder().value_or(folder) : folder;
}

std::string local_time_text() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  localtime_r(&now, &parts);
  return fmt::format("{:%Y%m%d-%H%M%S}", parts);
}

const char* own_certificates() {
  return std::getenv("SSL_CERT_FILE");  // NOLINT(concurrency-mt-unsafe): nothing sets one by now
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

void lower_thread_priority() {
#ifdef __linux__  // elsewhere, the niceness is that of the whole process
  (void)setpriority(PRIO_PROCESS, 0, 15);
#endif
}

void return_freed_memory() {
#ifdef __GLIBC__                       // which would keep blocks of up to 32 MB
  mallopt(M_MMAP_THRESHOLD, 4 << 20);  // NOLINT(concurrency-mt-unsafe)
  mallopt(M_TRIM_THRESHOLD, 8 << 20);  // NOLINT(concurrency-mt-unsafe)
#endif
}

void silence_sound_libraries() {
  setenv("PIPEWIRE_DEBUG", "0", 0);   // NOLINT(concurrency-mt-unsafe)
  setenv("ALSOFT_LOGLEVEL", "0", 0);  // NOLINT(concurrency-mt-unsafe)
  snd_lib_error_set_handler(ignore_alsa);
  jack_set_error_function([](const char* /*message*/) {});
  std::cerr.setstate(std::ios::failbit);  // only RtMidi writes to it, and before it can be given a handler
}

}  // namespace sandreel
