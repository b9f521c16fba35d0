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
    replaces_ = fs::exists(final_path_, ignored);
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

void OutputFile::commit(Ending ending) {
  if (std::fflush(file_.get()) != 0) fail();
  if (final_path_.empty()) return;
  const fs::path wanted = final_path_;
  fs::path chosen = wanted;
  if (!replaces_ || ending == Ending::kEarly) {
    for (int number = 2; fs::exists(chosen); ++number) {
      chosen.replace_filename(
          fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
    }
  }
  if (std::rename(working_path_.c_str(), chosen.c_str()) != 0) fail();
  final_path_.clear();
  if (chosen == wanted) return;
  tell_user(fmt::format("{} was left as it is; the new file is {}", name_, chosen.string()));
  name_ = chosen;
}

bool same_file(const std::string& first, const std::string& second) {
  std::error_code problem;
  if (fs::equivalent(first, second, problem)) return true;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(first, problem), problem);
  return !problem && resolved == fs::weakly_canonical(fs::absolute(second, problem), problem);
}

}  // namespace sandreel
