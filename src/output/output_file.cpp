#include "output/output_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {

namespace fs = std::filesystem;

void OutputFile::close(std::FILE* file) {
  if (file != stdout) (void)std::fclose(file);
}

void OutputFile::fail() const {
  throw Error(fmt::format("cannot write {}: {}", name_, system_error_text(errno)));
}

OutputFile::OutputFile(std::string path) : name_(std::move(path)), working_path_(name_) {
  if (name_ == "-") {
    name_ = "to standard output";
    file_.reset(stdout);
    return;
  }
  std::error_code ignored;
  if (!fs::exists(name_, ignored) || fs::is_regular_file(name_, ignored)) {
    const fs::path resolved = fs::weakly_canonical(name_, ignored);  // a link stays a link
    final_path_ = resolved.empty() ? name_ : resolved.string();
    working_path_ = fmt::format("{}.{}.part", final_path_, getpid());
  }
  file_.reset(std::fopen(working_path_.c_str(), final_path_.empty() ? "wb" : "wbx"));
  if (!file_) fail();
}

OutputFile::~OutputFile() {
  if (!final_path_.empty()) (void)std::remove(working_path_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
}

void OutputFile::commit() {
  if (std::fflush(file_.get()) != 0) fail();
  if (!final_path_.empty() && std::rename(working_path_.c_str(), final_path_.c_str()) != 0) fail();
  final_path_.clear();
}

bool same_file(const std::string& first, const std::string& second) {
  std::error_code problem;
  if (fs::equivalent(first, second, problem)) return true;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(first, problem), problem);
  return !problem && resolved == fs::weakly_canonical(fs::absolute(second, problem), problem);
}

}  // namespace sandreel
