#include "platform/output_stream.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <chrono>
#include <thread>
#include <utility>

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
  const FileKind kind = status_of(path).kind;
  return follow_links(path).descriptor || (kind != FileKind::kNone && kind != FileKind::kRegular);
}

Error write_error(const fs::path& path) {
  const std::string cause = system_error_text(errno);
  return Error{fmt::format("cannot write {}: {}", path == "-" ? "to standard output" : path.string(), cause)};
}

OutputStream::OutputStream(fs::path path) : path_(std::move(path)) { open(); }

void OutputStream::open() {
  // Opening a descriptor's file again would lose its position, and that it appends.
  const std::optional<int> inherited = follow_links(path_).descriptor;
  if (Descriptor end = inherited ? Descriptor::copy_of(*inherited) : open_stream_to_write(path_)) {
    pipe_.emplace(std::move(end));
  } else if (errno != ENXIO || status_of(path_).kind != FileKind::kPipe) {
    throw write_error(path_);
  }
}

std::int64_t OutputStream::write_some(std::string_view bytes) {
  for (const double began = wall_time();;) {
    if (!pipe_) open();
    const int wait = quit_overdue() ? 0 : kPollMilliseconds;
    if (pipe_) {
      if (const std::int64_t count = pipe_->write(bytes, wait); count >= 0) return count;
      if (errno != EAGAIN) throw write_error(path_);
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(wait));
    }
    const std::string name = path_ == "-" ? "standard output" : path_.string();
    if (quit_overdue())
      throw Error(fmt::format("stopped waiting for the reader of {}, which is incomplete", name));
    if (wall_time() > began + kLongestSilence && !std::exchange(told_, true))
      print_message(fmt::format("waiting for {} {}", pipe_ ? "the reader of" : "a program to read", name));
  }
}

void OutputStream::write(std::string_view bytes) {
  while (!bytes.empty()) bytes.remove_prefix(write_some(bytes));
}

}  // namespace sandreel
