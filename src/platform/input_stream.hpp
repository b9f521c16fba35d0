#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platform/descriptor.hpp"

namespace sandreel {

/// Asked often during a wait, which ends once it is true.
using Cancelled = std::function<bool()>;

/// The cause that is given when a wait ends so.
constexpr const char* kStoppedReading = "stopped while it was being read";

/// Bytes that can be read once, as they come.
class InputStream {
 public:
  InputStream() = default;
  InputStream(const InputStream&) = delete;
  InputStream& operator=(const InputStream&) = delete;
  virtual ~InputStream() = default;

  /// Waits for some bytes, and returns their number: 0 at the end, or if it was cancelled. Throws Error.
  virtual std::size_t read(std::span<char> into, const Cancelled& cancelled) = 0;
};

/// For messages.
inline std::string input_name(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : path.string();
}

/// Whether the path leads to a pipe; or is "-", and no file was redirected to that.
bool is_pipe(const std::filesystem::path& path);

/// It does not wait for a writer. Throws Error.
std::shared_ptr<InputStream> open_pipe(const std::filesystem::path& path);

/// The standard output of another program, which works in a folder of its own, and is killed when this goes.
class ChildOutput final : public InputStream {
 public:
  /// The words go to the program as they are, through no shell. Throws Error if it cannot be started.
  explicit ChildOutput(const std::vector<std::string>& command);
  ~ChildOutput() override;

  std::size_t read(std::span<char> into, const Cancelled& cancelled) override;

  /// The end of what it has written to its standard error.
  [[nodiscard]] std::string errors() const;

 private:
  struct Process;
  std::unique_ptr<Process> process_;
  std::string name_;
  Descriptor output_;
  Descriptor errors_;
};

bool is_installed(const char* program);

}  // namespace sandreel
