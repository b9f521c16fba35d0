#include "platform/byte_source.hpp"

#include <fcntl.h>
#include <gio/gio.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cerrno>
#include <csignal>

#include "platform/descriptor.hpp"
#include "platform/link_text.hpp"
#include "platform/scratch_file.hpp"
#include "support/error.hpp"
#include "support/owned.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

Error read_error(const std::string& name) {
  return file_error(name, "cannot be read: " + system_error_text(errno));
}

class MemoryBytes final : public ByteSource {
 public:
  MemoryBytes(std::string name, std::string_view bytes)
      : ByteSource(std::move(name), Access::kLocal, std::ssize(bytes)), bytes_(bytes) {}

  std::size_t read(std::int64_t offset, std::span<char> into, const Cancelled& /*cancelled*/) override {
    assert(offset >= 0);
    return bytes_.copy(into.data(), into.size(), std::min(offset, size()));
  }

 private:
  std::string bytes_;
};

class FileBytes final : public ByteSource {
 public:
  FileBytes(std::string name, Descriptor file, std::int64_t size)
      : ByteSource(std::move(name), Access::kLocal, size), file_(std::move(file)) {}

  std::size_t read(std::int64_t offset, std::span<char> into, const Cancelled& /*cancelled*/) override {
    if (offset >= size()) return 0;
    const ssize_t count = pread(file_.number(), into.data(), into.size(), offset);
    if (count < 0) throw read_error(name());
    if (count == 0) throw file_error(name(), "has become shorter since it was opened");
    return count;
  }

 private:
  Descriptor file_;
};

class PipeBytes : public ByteSource {
 public:
  PipeBytes(std::string name, Descriptor pipe)
      : ByteSource(std::move(name), Access::kOnce), pipe_(std::move(pipe)) {}

  std::size_t read(std::int64_t /*offset*/, std::span<char> into, const Cancelled& cancelled) override {
    constexpr int kWaitMilliseconds = 20;
    while (!cancelled()) {
      // A named pipe that has had no writer yet reads as ended, but does not poll as ready.
      pollfd wanted{pipe_.number(), POLLIN, 0};
      if (poll(&wanted, 1, kWaitMilliseconds) <= 0) continue;
      const ssize_t count = ::read(pipe_.number(), into.data(), into.size());
      if (count >= 0) return count;
      if (errno != EAGAIN && errno != EINTR) throw read_error(name());
    }
    throw file_error(name(), kStoppedReading);
  }

 private:
  Descriptor pipe_;
};

class ProgramBytes final : public PipeBytes {
 public:
  ProgramBytes(std::string name, std::array<int, 2> pipe, const std::vector<std::string>& command,
               std::string_view input, std::function<void(const std::string&)> on_end)
      : PipeBytes(std::move(name), Descriptor(pipe[0])), on_end_(std::move(on_end)) {
    const Owned<GSubprocessLauncher, g_object_unref> launcher(
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE));
    g_subprocess_launcher_set_cwd(launcher.get(), folder_.path().c_str());
    g_subprocess_launcher_take_stdout_fd(launcher.get(), pipe[1]);
    g_subprocess_launcher_take_stderr_fd(launcher.get(), fcntl(errors_.number(), F_DUPFD_CLOEXEC, 0));
    const Descriptor given = scratch_file();
    write_scratch(given, 0, input);
    g_subprocess_launcher_take_stdin_fd(launcher.get(), fcntl(given.number(), F_DUPFD_CLOEXEC, 0));
    g_subprocess_launcher_set_child_setup(
        launcher.get(), [](void* /*data*/) { setsid(); }, nullptr, nullptr);
    std::vector<const char*> words(command.size() + 1);
    std::ranges::transform(command, words.begin(), &std::string::c_str);
    GError* problem = nullptr;
    process_.reset(g_subprocess_launcher_spawnv(launcher.get(), words.data(), &problem));
    if (const Owned<GError, g_error_free> failure{problem}) throw file_error(command.at(0), failure->message);
    if (const char* id = g_subprocess_get_identifier(process_.get())) group_ = std::stoi(id);
  }

  ~ProgramBytes() override {
    if (g_subprocess_get_identifier(process_.get()) != nullptr && group_ > 0) kill(-group_, SIGKILL);
  }

  std::size_t read(std::int64_t offset, std::span<char> into, const Cancelled& cancelled) override {
    constexpr off_t kMostErrorBytes = 1 << 20;
    if (const std::size_t count = PipeBytes::read(offset, into, cancelled); count > 0) return count;
    const off_t end = lseek(errors_.number(), 0, SEEK_END);
    std::string errors(std::clamp<off_t>(end, 0, kMostErrorBytes), '\0');
    read_scratch(errors_, end - std::ssize(errors), errors);
    on_end_(errors);
    return 0;
  }

 private:
  std::function<void(const std::string&)> on_end_;
  ScratchFolder folder_;
  Descriptor errors_ = scratch_file();
  Owned<GSubprocess, g_object_unref> process_;
  pid_t group_ = 0;
};

}  // namespace

std::shared_ptr<ByteSource> ByteSource::open(const std::filesystem::path& path) {
  const std::string name = input_name(path);
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  Descriptor file(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file || fstat(file.number(), &status) != 0) throw file_error(name, system_error_text(errno));
  if (isatty(file.number()) != 0) throw file_error(name, "is a terminal; pipe a video into it");
  if (is_pipe(path)) return std::make_shared<PipeBytes>(name, std::move(file));
  if (S_ISDIR(status.st_mode)) throw file_error(name, "is a folder, not a video");
  if (!S_ISREG(status.st_mode)) throw file_error(name, "is a device, but no camera");
  if (status.st_size == 0) throw file_error(name, "the file is empty");
  return std::make_shared<FileBytes>(name, std::move(file), status.st_size);
}

std::shared_ptr<ByteSource> ByteSource::in_memory(std::string name, std::string_view bytes) {
  return std::make_shared<MemoryBytes>(std::move(name), bytes);
}

std::string input_name(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : without_secrets(path.string());
}

std::string read_up_to(ByteSource& source, std::size_t most, const Cancelled& cancelled) {
  std::string text;
  std::array<char, 1U << 16U> bytes{};
  for (std::size_t count = 1; count > 0 && text.size() < most;) {
    count = source.read(std::ssize(text), std::span(bytes).first(std::min(bytes.size(), most - text.size())),
                        cancelled);
    text.append(bytes.data(), count);
  }
  return text;
}

bool is_pipe(const std::filesystem::path& path) {
  std::error_code ignored;
  if (path != "-") return std::filesystem::is_fifo(path, ignored);
  struct stat status {};
  return fstat(STDIN_FILENO, &status) != 0 || !S_ISREG(status.st_mode);
}

std::shared_ptr<ByteSource> open_program(const std::string& name, const std::vector<std::string>& command,
                                         std::string_view input,
                                         std::function<void(const std::string&)> on_end) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw file_error(command.at(0), system_error_text(errno));
  return std::make_shared<ProgramBytes>(name, ends, command, input, std::move(on_end));
}

bool is_installed(const char* program) {
  return Owned<char, g_free>(g_find_program_in_path(program)) != nullptr;
}

}  // namespace sandreel
