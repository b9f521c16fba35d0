#include "platform/output_stream.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <utility>

#include "platform/file_names.hpp"
#include "platform/quitting.hpp"
#include "support/messages.hpp"
#include "support/text.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

namespace fs = std::filesystem;

constexpr int kPollMilliseconds = 50;

}  // namespace

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return follow_links(path).descriptor || (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored));
}

Error write_error(const fs::path& path) {
  const std::string cause = system_error_text(errno);
  return Error{fmt::format("cannot write {}: {}", path == "-" ? "to standard output" : path.string(), cause)};
}

OutputStream::OutputStream(fs::path path) : path_(std::move(path)) { open(); }

bool OutputStream::open() {
  // Opening a descriptor's file again would lose its position, and that it appends.
  const std::optional<int> inherited = follow_links(path_).descriptor;
  descriptor_ = Descriptor(inherited ? fcntl(*inherited, F_DUPFD_CLOEXEC, 0)
                                     : ::open(path_.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  std::error_code ignored;
  if (!descriptor_ && errno == ENXIO && fs::is_fifo(path_, ignored)) return false;
  struct stat status {};
  if (!descriptor_ || fstat(descriptor_.number(), &status) != 0) throw write_error(path_);
  // Other programs share an inherited descriptor, so it is left blocking.
  max_write_ = inherited && !S_ISREG(status.st_mode) ? PIPE_BUF : SSIZE_MAX;
  return true;
}

void OutputStream::wait_for_reader() {
  const double began = wall_time();
  for (;;) {
    if (!descriptor_) open();
    pollfd wanted{descriptor_.number(), POLLOUT, 0};
    if (poll(&wanted, 1, 0) > 0) return;
    const std::string name = path_ == "-" ? "standard output" : path_.string();
    if (quit_overdue())
      throw Error(fmt::format("stopped waiting for the reader of {}, which is incomplete", name));
    if (wall_time() > began + kLongestSilence && !std::exchange(told_, true))
      print_message(
          fmt::format("waiting for {} {}", descriptor_ ? "the reader of" : "a program to read", name));
    if (poll(&wanted, 1, kPollMilliseconds) > 0) return;
  }
}

void OutputStream::write(std::string_view bytes) {
  while (!bytes.empty()) {
    wait_for_reader();
    const ssize_t count = ::write(descriptor_.number(), bytes.data(), std::min(bytes.size(), max_write_));
    if (count < 0 && errno != EAGAIN && errno != EINTR) throw write_error(path_);
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
}

}  // namespace sandreel
