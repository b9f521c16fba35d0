// Under Wine, the tests' helpers are still Linux's programs, and so is the script that starts sandreel.
#include "kit/process.hpp"

#include <fmt/format.h>

#include <array>
#include <map>
#include <sstream>
#include <stdexcept>

#include "platform/windows/win32.hpp"

namespace sandreel::test {
namespace {

/// Those that Linux's programs get.
std::map<std::string, std::string> variables;

/// Runs a script in Linux's shell, and waits for it.
void in_shell(const std::string& script) {
  using Spawn = LONG(WINAPI*)(const char* const*, int);
  static const auto spawn = reinterpret_cast<Spawn>(
      reinterpret_cast<void (*)()>(GetProcAddress(GetModuleHandleW(L"ntdll"), "__wine_unix_spawnvp")));
  if (spawn == nullptr) throw std::runtime_error("these tests need Wine 8 or later");
  const std::array<const char*, 4> words{"/bin/sh", "-c", script.c_str(), nullptr};
  spawn(words.data(), TRUE);
}

std::string shell_word(const std::string& word) {
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + "'";
}

/// The shell writes each as a line.
bool has_number(const std::string& path) { return read_file(path).ends_with('\n'); }

}  // namespace

// Wine would remove what a link leads to.
Folder::~Folder() { in_shell("rm -rf " + shell_word(path_)); }  // NOLINT(bugprone-exception-escape)

void set_variable(const std::string& name, const std::string& value) {
  _wputenv_s(to_utf16(name).c_str(), to_utf16(value).c_str());
  variables[name] = value;
}

Process::Process(Words command) {  // NOLINT(performance-unnecessary-value-param): Linux changes it
  // What a shell starts in the background would ignore Ctrl-C.
  std::string line = "env --default-signal";
  for (const auto& [name, value] : variables) line += " " + shell_word(fmt::format("{}={}", name, value));
  for (const std::string& word : command) line += " " + shell_word(word);
  in_shell(fmt::format("({0} >{1}out 2>{1}err & echo $! >{1}id; wait $!; echo $? >{1}status) <&- >&- 2>&- &",
                       line, shell_word(logs_ / "")));
  if (!eventually([this] { return has_number(logs_ / "id"); }))
    throw std::runtime_error("cannot run " + line);
  id_ = std::stoi(read_file(logs_ / "id"));
}

Process::~Process() {  // NOLINT(bugprone-exception-escape)
  const auto ended = [this] { return has_number(logs_ / "status"); };
  signal(SIGTERM);
  if (!eventually(ended)) signal(SIGKILL);
}

void Process::signal(int number) const {
  if (!has_number(logs_ / "status")) in_shell(fmt::format("kill -{} {}", number, id_));
}

double Process::cpu_seconds() const {
  constexpr int kFieldsBeforeTimes = 11;  // after the name
  const std::string text = read_file(fmt::format("/proc/{}/stat", id_));
  std::istringstream fields(text.substr(text.rfind(')') + 1));
  for (int k = 0; k < kFieldsBeforeTimes; ++k) (fields >> std::ws).ignore(64, ' ');
  double user = 0;
  double system = 0;
  fields >> user >> system;
  return (user + system) / 100;
}

Outcome Process::wait() {
  while (!has_number(logs_ / "status")) sleep_seconds(0.005);
  return {std::stoi(read_file(logs_ / "status")), out(), err()};
}

}  // namespace sandreel::test
