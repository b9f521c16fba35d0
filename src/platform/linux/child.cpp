#include "platform/child.hpp"

#include <fcntl.h>
#include <gio/gio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include "support/error.hpp"
#include "support/owned.hpp"
#include "support/text.hpp"

namespace sandreel {

struct Child::Process {
  Owned<GSubprocess, g_object_unref> handle;
  pid_t group = 0;
};

Child::Child(const std::vector<std::string>& command, const std::filesystem::path& folder,
             const Descriptor& input, const Descriptor& errors)
    : process_(std::make_unique<Process>()) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw file_error(command.at(0), system_error_text(errno));
  output_ = Descriptor(ends[0]);
  const Owned<GSubprocessLauncher, g_object_unref> launcher(
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE));
  g_subprocess_launcher_set_cwd(launcher.get(), folder.c_str());
  g_subprocess_launcher_take_stdin_fd(launcher.get(), fcntl(input.number(), F_DUPFD_CLOEXEC, 0));
  g_subprocess_launcher_take_stdout_fd(launcher.get(), ends[1]);
  g_subprocess_launcher_take_stderr_fd(launcher.get(), fcntl(errors.number(), F_DUPFD_CLOEXEC, 0));
  g_subprocess_launcher_set_child_setup(
      launcher.get(), [](void* /*data*/) { setsid(); }, nullptr, nullptr);
  std::vector<const char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), &std::string::c_str);
  GError* problem = nullptr;
  process_->handle.reset(g_subprocess_launcher_spawnv(launcher.get(), words.data(), &problem));
  if (const Owned<GError, g_error_free> failure{problem}) throw file_error(command.at(0), failure->message);
  if (const char* id = g_subprocess_get_identifier(process_->handle.get())) process_->group = std::stoi(id);
}

Child::~Child() {
  if (g_subprocess_get_identifier(process_->handle.get()) != nullptr && process_->group > 0)
    kill(-process_->group, SIGKILL);
}

bool is_installed(const std::string& program) {
  return Owned<char, g_free>(g_find_program_in_path(program.c_str())) != nullptr;
}

}  // namespace sandreel
