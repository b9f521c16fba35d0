#pragma once

#include <csignal>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#ifdef _WIN32  // they are sent to Linux's processes
constexpr int SIGHUP = 1, SIGKILL = 9, SIGCONT = 18, SIGSTOP = 19;
#endif

namespace sandreel::test {

using Words = std::vector<std::string>;

#ifdef _WIN32
constexpr bool kOnWindows = true;
#else
constexpr bool kOnWindows = false;
#endif

/// What a file's name may hold that is no text. On Windows it holds nothing else.
const std::string kNoText = kOnWindows ? "" : "\xFF";

Words operator+(Words first, const Words& second);

/// A folder that is removed with all that is in it.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }
  [[nodiscard]] Words names() const;

 private:
  std::string path_;
};

struct Outcome {
  int status = 0;  ///< 128 plus the signal, if one ended it.
  std::string out;
  std::string err;
};

/// A child process of Linux's, which does not outlive this object.
class Process {
 public:
  explicit Process(Words command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void signal(int number) const;
  /// Whether it has installed a handler for that signal yet.
  [[nodiscard]] bool catches(int number) const;
  [[nodiscard]] double cpu_seconds() const;
  [[nodiscard]] std::string out() const;
  [[nodiscard]] std::string err() const;
  Outcome wait();

 private:
  Folder logs_;
  int id_ = 0;
};

Outcome run(const Words& command);
Outcome run_sandreel(const Words& arguments);

/// Runs a helper program, and returns what it printed. Throws if it fails.
std::string output_of(const Words& command);

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, const std::string& bytes);

/// Polls until the condition holds, and returns whether it did before a generous time ran out.
bool eventually(const std::function<bool()>& condition);

void sleep_seconds(double seconds);

/// For this process and its children.
void set_variable(const std::string& name, const std::string& value);
void keep_settings_in(const std::string& folder);

/// For children that use OpenGL. The driver leaks a little, and is unloaded before LeakSanitizer could tell
/// that it was the driver.
void ignore_leaks_of_children();

}  // namespace sandreel::test
