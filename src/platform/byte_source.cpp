#include "platform/byte_source.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cerrno>

#include "platform/child.hpp"
#include "platform/files.hpp"
#include "platform/link_text.hpp"
#include "platform/pipe.hpp"
#include "platform/scratch_file.hpp"
#include "support/error.hpp"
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
    const std::int64_t count = read_at(file_, offset, into);
    if (count < 0) throw read_error(name());
    if (count == 0) throw file_error(name(), "has become shorter since it was opened");
    return count;
  }

 private:
  Descriptor file_;
};

class PipeBytes final : public ByteSource {
 public:
  PipeBytes(std::string name, Descriptor pipe)
      : ByteSource(std::move(name), Access::kOnce), pipe_(std::move(pipe)) {}

  std::size_t read(std::int64_t /*offset*/, std::span<char> into, const Cancelled& cancelled) override {
    constexpr int kWaitMilliseconds = 20;
    while (!cancelled()) {
      if (const std::int64_t count = pipe_.read(into, kWaitMilliseconds); count >= 0) return count;
      if (errno != EAGAIN) throw read_error(name());
    }
    throw file_error(name(), kStoppedReading);
  }

 private:
  Pipe pipe_;
};

Descriptor scratch_file_of(std::string_view bytes) {
  Descriptor file = scratch_file();
  write_scratch(file, 0, bytes);
  return file;
}

class ProgramBytes final : public ByteSource {
 public:
  ProgramBytes(const std::string& name, const std::vector<std::string>& command, std::string_view input,
               std::function<void(const std::string&)> on_end)
      : ByteSource(name, Access::kOnce),
        on_end_(std::move(on_end)),
        child_(command, folder_.path(), scratch_file_of(input), errors_),
        output_(name, child_.take_output()) {}

  std::size_t read(std::int64_t offset, std::span<char> into, const Cancelled& cancelled) override {
    constexpr std::int64_t kMostErrorBytes = 1 << 20;
    if (const std::size_t count = output_.read(offset, into, cancelled); count > 0) return count;
    const std::int64_t end = status_of(errors_.number()).size;
    std::string errors(std::min(end, kMostErrorBytes), '\0');
    read_scratch(errors_, end - std::ssize(errors), errors);
    std::erase(errors, '\r');
    on_end_(errors);
    return 0;
  }

 private:
  std::function<void(const std::string&)> on_end_;
  ScratchFolder folder_;
  Descriptor errors_ = scratch_file();
  Child child_;
  PipeBytes output_;
};

}  // namespace

std::shared_ptr<ByteSource> ByteSource::open(const std::filesystem::path& path) {
  const std::string name = input_name(path);
  Descriptor file = path == "-" ? Descriptor::copy_of(standard_input()) : open_to_read(path);
  const FileStatus status = file ? status_of(file.number()) : FileStatus{};
  if (status.kind == FileKind::kNone) throw file_error(name, system_error_text(errno));
  if (status.kind == FileKind::kTerminal) throw file_error(name, "is a terminal; pipe a video into it");
  if (is_pipe(path)) return std::make_shared<PipeBytes>(name, std::move(file));
  if (status.kind == FileKind::kFolder) throw file_error(name, "is a folder, not a video");
  if (status.kind != FileKind::kRegular) throw file_error(name, "is a device, but no camera");
  if (status.size == 0) throw file_error(name, "the file is empty");
  return std::make_shared<FileBytes>(name, std::move(file), status.size);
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
  if (path != "-") return status_of(path).kind == FileKind::kPipe;
  // Windows would answer only once another thread's read has ended.
  static const bool piped = status_of(standard_input()).kind != FileKind::kRegular;
  return piped;
}

std::shared_ptr<ByteSource> open_program(const std::string& name, const std::vector<std::string>& command,
                                         std::string_view input,
                                         std::function<void(const std::string&)> on_end) {
  return std::make_shared<ProgramBytes>(name, command, input, std::move(on_end));
}

}  // namespace sandreel
