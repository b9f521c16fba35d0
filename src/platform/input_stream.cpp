#include "platform/input_stream.hpp"

#include <fcntl.h>
#include <gio/gio.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "platform/scratch_file.hpp"
#include "support/error.hpp"
#include "support/owned.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

std::size_t read_when_ready(const std::string& name, const Descriptor& pipe, std::span<char> into,
                            const Cancelled& cancelled) {
  constexpr int kWaitMilliseconds = 20;
  while (!cancelled()) {
    // A named pipe that has had no writer yet reads as ended, but does not poll as ready.
    pollfd wanted{pipe.number(), POLLIN, 0};
    if (poll(&wanted, 1, kWaitMilliseconds) <= 0) continue;
    const ssize_t count = ::read(pipe.number(), into.data(), into.size());
    if (count >= 0) return count;
    if (errno != EAGAIN && errno != EINTR)
      throw file_error(name, "cannot be read: " + system_error_text(errno));
  }
  return 0;
}

class PipeInput final : public InputStream {
 public:
  PipeInput(std::string name, Descriptor pipe) : name_(std::move(name)), pipe_(std::move(pipe)) {}

  std::size_t read(std::span<char> into, const Cancelled& cancelled) override {
    return read_when_ready(name_, pipe_, into, cancelled);
  }

 private:
  std::string name_;
  Descriptor pipe_;
};

}  // namespace

bool is_pipe(const std::filesystem::path& path) {
  std::error_code ignored;
  if (path != "-") return std::filesystem::is_fifo(path, ignored);
  struct stat status {};
  return fstat(STDIN_FILENO, &status) != 0 || !S_ISREG(status.st_mode);
}

std::shared_ptr<InputStream> open_pipe(const std::filesystem::path& path) {
  const std::string name = input_name(path);
  Descriptor pipe(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!pipe) throw file_error(name, system_error_text(errno));
  if (isatty(pipe.number()) != 0) throw file_error(name, "is a terminal; pipe a video into it");
  return std::make_shared<PipeInput>(name, std::move(pipe));
}

struct ChildOutput::Process {
  ScratchFolder folder;
  Owned<GSubprocess, g_object_unref> handle;
};

ChildOutput::ChildOutput(const std::vector<std::string>& command)
    : process_(std::make_unique<Process>()), name_(command.at(0)), errors_(scratch_file()) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw file_error(name_, system_error_text(errno));
  output_ = Descriptor(ends[0]);
  const Owned<GSubprocessLauncher, g_object_unref> launcher(
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE));
  g_subprocess_launcher_set_cwd(launcher.get(), process_->folder.path().c_str());
  g_subprocess_launcher_take_stdout_fd(launcher.get(), ends[1]);
  g_subprocess_launcher_take_stderr_fd(launcher.get(), fcntl(errors_.number(), F_DUPFD_CLOEXEC, 0));
  std::vector<const char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), &std::string::c_str);
  GError* problem = nullptr;
  process_->handle.reset(g_subprocess_launcher_spawnv(launcher.get(), words.data(), &problem));
  if (const Owned<GError, g_error_free> failure{problem}) throw file_error(name_, failure->message);
}

ChildOutput::~ChildOutput() { g_subprocess_force_exit(process_->handle.get()); }

std::size_t ChildOutput::read(std::span<char> into, const Cancelled& cancelled) {
  return read_when_ready(name_, output_, into, cancelled);
}

std::string ChildOutput::errors() const {
  constexpr off_t kMostBytes = 4096;
  struct stat status {};
  (void)fstat(errors_.number(), &status);
  std::string text(kMostBytes, '\0');
  const ssize_t count =
      pread(errors_.number(), text.data(), text.size(), std::max<off_t>(status.st_size - kMostBytes, 0));
  text.resize(std::max<ssize_t>(count, 0));
  return text;
}

bool is_installed(const char* program) {
  return Owned<char, g_free>(g_find_program_in_path(program)) != nullptr;
}

}  // namespace sandreel
