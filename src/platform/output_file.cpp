#include "platform/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cassert>
#include <cerrno>
#include <filesystem>
#include <utility>

#include "support/error.hpp"
#include "support/messages.hpp"
#include "support/text.hpp"

namespace sandreel {

namespace fs = std::filesystem;

namespace {

fs::path part_name(const fs::path& path) {
  constexpr std::size_t kLongestStem = 200;  // bytes: a name may have 255
  const std::string name = path.filename().string();
  return path.parent_path() /
         fmt::format("{}.{}.part", name.size() > kLongestStem ? "sandreel" : name, getpid());
}

/// Without this, a power cut could leave an empty file in place of the old one.
bool flush_to_disk(const fs::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return true;  // the renaming will say what is wrong
  const bool flushed = fsync(file) == 0 || errno == EINVAL;
  const int cause = errno;
  (void)close(file);
  errno = cause;
  return flushed;
}

}  // namespace

void OutputFile::close(std::FILE* file) {
  if (file != stdout) (void)std::fclose(file);
}

void OutputFile::fail() const {
  throw Error(fmt::format("cannot write {}: {}", path_ == "-" ? "to standard output" : path_.string(),
                          system_error_text(errno)));
}

OutputFile::OutputFile(fs::path path, Draft draft)
    : path_(std::move(path)), working_path_(path_), draft_(draft) {
  if (path_ == "-") {
    file_.reset(stdout);
    return;
  }
  std::error_code ignored;
  stream_ = fs::exists(path_, ignored) && !fs::is_regular_file(path_, ignored);
  if (!stream_) {
    const fs::path resolved = fs::weakly_canonical(path_, ignored);  // a link stays a link
    final_path_ = resolved.empty() ? path_ : resolved;
    replaces_ = fs::exists(final_path_, ignored);
    working_path_ = free_name(draft == Draft::kUsable ? final_path_ : part_name(final_path_));
  }
  file_.reset(std::fopen(working_path_.c_str(), stream_ ? "wbe" : "wbxe"));
  if (!file_) fail();
  (void)std::setvbuf(file_.get(), nullptr, _IONBF, 0);
}

OutputFile::~OutputFile() {
  if (!final_path_.empty()) (void)std::remove(working_path_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  assert(stream_ || !final_path_.empty());
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
  if (std::fflush(file_.get()) != 0) fail();
}

void OutputFile::cut_to(std::int64_t size) {
  std::error_code ignored;
  if (!stream_) fs::resize_file(working_path_, size, ignored);
}

void OutputFile::commit(Ending ending) {
  if (final_path_.empty()) return;
  const fs::path wanted = std::exchange(final_path_, {});  // whatever happens now, the work is kept
  const bool replacing = replaces_ && ending == Ending::kComplete;
  fs::path chosen = wanted;
  if (!replacing) chosen = draft_ == Draft::kUsable ? working_path_ : free_name(wanted);
  if ((replacing && !flush_to_disk(working_path_)) ||
      std::rename(working_path_.c_str(), chosen.c_str()) != 0) {
    throw Error(fmt::format("cannot write {}: {}; the work is kept in {}", path_.string(),
                            system_error_text(errno), working_path_.string()));
  }
  if (chosen == wanted) return;
  print_message(fmt::format("{} was left as it is; the new file is {}", path_.string(), chosen.string()));
  path_ = chosen;
}

fs::path free_name(const fs::path& wanted) {
  fs::path chosen = wanted;
  std::error_code ignored;
  for (int number = 2; fs::exists(fs::symlink_status(chosen, ignored)); ++number) {
    chosen.replace_filename(
        fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
  }
  return chosen;
}

void write_whole(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

bool same_file(const fs::path& first, const fs::path& second) {
  std::error_code problem;
  if (fs::equivalent(first, second, problem)) return true;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(first, problem), problem);
  return !problem && resolved == fs::weakly_canonical(fs::absolute(second, problem), problem);
}

}  // namespace sandreel
