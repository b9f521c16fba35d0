#include "kit/process.hpp"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>
#include <utility>

#include "platform/system.hpp"
#include "support/wall_clock.hpp"

namespace sandreel::test {

namespace {

/// Under Wine too, it is Linux's.
std::string temporary_folder() {
  const char* chosen = g_getenv("TMPDIR");
  return chosen != nullptr ? chosen : "/tmp";
}

}  // namespace

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Folder::Folder() : path_(temporary_folder() + "/sandreel-test-XXXXXX") {
  if (g_mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
}

Words Folder::names() const {
  Words found;
  for (const auto& entry : std::filesystem::directory_iterator(path_))
    found.push_back(entry.path().filename().string());
  std::ranges::sort(found);
  return found;
}

bool Process::catches(int number) const {
  const std::string status = read_file("/proc/" + std::to_string(id_) + "/status");
  return (std::stoull(status.substr(status.find("SigCgt:") + 7), nullptr, 16) >> (number - 1) & 1U) != 0;
}

std::string Process::out() const { return read_file(logs_ / "out"); }
std::string Process::err() const { return read_file(logs_ / "err"); }

Outcome run(const Words& command) { return Process(command).wait(); }

Outcome run_sandreel(const Words& arguments) { return run(Words{SANDREEL_PROGRAM} + arguments); }

std::string output_of(const Words& command) {
  Outcome outcome = run(command);
  if (outcome.status != 0)
    throw std::runtime_error(
        fmt::format("{} ended with status {}: {}", command[0], outcome.status, outcome.err));
  return std::move(outcome.out);
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

void write_file(const std::filesystem::path& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

bool eventually(const std::function<bool()>& condition) {
  for (const double deadline = wall_time() + 30; wall_time() < deadline; sleep_seconds(0.01)) {
    if (condition()) return true;
  }
  return false;
}

void sleep_seconds(double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }

void ignore_leaks_of_children() { set_variable("LSAN_OPTIONS", "detect_leaks=0"); }

void keep_settings_in(const std::string& folder) {
  set_variable(kSettingsVariable, std::filesystem::absolute(folder).string());
}

}  // namespace sandreel::test
