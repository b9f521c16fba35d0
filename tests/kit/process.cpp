#include "kit/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>
#include <utility>

#include "support/wall_clock.hpp"

namespace sandreel::test {

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Folder::Folder() : path_(std::filesystem::temp_directory_path() / "sandreel-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Words Folder::names() const {
  Words found;
  for (const auto& entry : std::filesystem::directory_iterator(path_))
    found.push_back(entry.path().filename());
  std::ranges::sort(found);
  return found;
}

Process::Process(Words command) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (logs_ / "out").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (logs_ / "err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  const int problem = posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (problem != 0)
    throw std::runtime_error("cannot run " + command[0] + "; scripts/test installs what is needed");
}

Process::~Process() {
  if (id_ == 0) return;
  signal(SIGTERM);
  if (eventually([this] { return waitpid(id_, nullptr, WNOHANG) != 0; })) return;
  signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const {
  if (id_ != 0) kill(id_, number);
}

bool Process::catches(int number) const {
  const std::string status = read_file("/proc/" + std::to_string(id_) + "/status");
  return (std::stoull(status.substr(status.find("SigCgt:") + 7), nullptr, 16) >> (number - 1) & 1U) != 0;
}

double Process::cpu_seconds() const {
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(id_, &clock) != 0 || clock_gettime(clock, &time) != 0)
    throw std::runtime_error("it has ended");
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

std::string Process::out() const { return read_file(logs_ / "out"); }
std::string Process::err() const { return read_file(logs_ / "err"); }

Outcome Process::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out(), err()};
}

Outcome run(const Words& command) { return Process(command).wait(); }

Outcome run_sandreel(const Words& arguments) { return run(Words{SANDREEL_PROGRAM} + arguments); }

std::string output_of(const Words& command) {
  Outcome outcome = run(command);
  if (outcome.status != 0) throw std::runtime_error(command[0] + " failed: " + outcome.err);
  return std::move(outcome.out);
}

std::string read_file(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

void write_file(const std::string& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

bool eventually(const std::function<bool()>& condition) {
  for (const double deadline = wall_time() + 30; wall_time() < deadline; sleep_seconds(0.01)) {
    if (condition()) return true;
  }
  return false;
}

void sleep_seconds(double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }

void ignore_leaks_of_children() {
  setenv("LSAN_OPTIONS", "detect_leaks=0", 1);  // NOLINT(concurrency-mt-unsafe)
}

}  // namespace sandreel::test
