#include "platform/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cassert>
#include <cerrno>
#include <string>
#include <utility>

#include "support/error.hpp"
#include "support/messages.hpp"

namespace sandreel {
namespace {

namespace fs = std::filesystem;

fs::path part_name(const fs::path& path) {
  constexpr std::size_t kLongestStem = 200;  // bytes: a name may have 255
  const std::string name = path.filename().string();
  return path.parent_path() /
         fmt::format("{}.{}.part", name.size() > kLongestStem ? "sandreel" : name, getpid());
}

}  // namespace

OutputFile::OutputFile(fs::path path, FileSet replaceable, Draft draft)
    : path_(std::move(path)), replaceable_(std::move(replaceable)), draft_(draft) {
  if (is_stream(path_)) {
    stream_.emplace(path_);
    if (draft == Draft::kHeld) create(part_name(fs::temp_directory_path() / "sandreel"), 0600);
    return;
  }
  final_path_ = follow_links(path_).path;
  struct stat old {};
  const bool replacing = replaceable_.holds(final_path_) && stat(final_path_.c_str(), &old) == 0;
  create(draft == Draft::kUsable ? final_path_ : part_name(final_path_), replacing ? 0600 : 0666);
  if (!replacing) return;
  // Only root can give a file away, and some file systems have no modes.
  [[maybe_unused]] const int owned = fchown(file_.number(), old.st_uid, old.st_gid);
  (void)fchmod(file_.number(), old.st_mode & 0777U);
}

void OutputFile::create(const fs::path& wanted, unsigned mode) {
  const std::optional<fs::path> taken = take_free_name(wanted, [&](const fs::path& name) {
    file_ = Descriptor(open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    return static_cast<bool>(file_);
  });
  if (!taken) throw write_error(stream_ ? wanted : path_);
  working_path_ = *taken;
}

OutputFile::~OutputFile() {
  if (!kept_ && in_place()) (void)unlink(working_path_.c_str());
}

bool OutputFile::in_place() const {
  struct stat own {};
  struct stat named {};
  return file_ && fstat(file_.number(), &own) == 0 && lstat(working_path_.c_str(), &named) == 0 &&
         own.st_dev == named.st_dev && own.st_ino == named.st_ino;
}

void OutputFile::write(std::string_view bytes) {
  assert(!kept_);
  if (stream_ && !file_) return stream_->write(bytes);
  while (!bytes.empty()) {
    const ssize_t count = ::write(file_.number(), bytes.data(), bytes.size());
    if (count < 0) throw write_error(path_);
    bytes.remove_prefix(count);
  }
}

std::int64_t OutputFile::seek(std::int64_t offset, int whence) {
  assert(seekable());
  return lseek(file_.number(), offset, whence);
}

void OutputFile::cut_to(std::int64_t size) {
  [[maybe_unused]] const bool cut = file_ && ftruncate(file_.number(), size) == 0;  // else a torn end stays
}

void OutputFile::rewrite(const std::function<void(OutputFile&)>& fill) {
  assert(seekable());
  FileSet own;
  own.add(working_path_);
  OutputFile next(working_path_, own);
  fill(next);
  next.commit_exactly();
  file_ = std::move(next.file_);
}

void OutputFile::check() const {
  if (!file_) return;
  // A network disk may report a failure only when a descriptor is closed.
  if (close(fcntl(file_.number(), F_DUPFD_CLOEXEC, 0)) != 0) throw write_error(path_);
  if (!in_place()) throw file_error(working_path_, "was moved or deleted while it was being written");
}

bool OutputFile::take_own_name(Ending ending) const {
  assert(file_.number() >= 0);
  if (working_path_ == final_path_) return true;
  if (ending == Ending::kEarly) return take_name(working_path_, final_path_);
  // Without this, a power cut could leave an empty file in place of the old one.
  if (replaceable_.holds(final_path_) && fsync(file_.number()) != 0 && errno != EINVAL) return false;
  return take_name(working_path_, final_path_, replaceable_);
}

void OutputFile::send_held() {
  std::string chunk(1U << 16U, '\0');
  for (std::int64_t sent = 0; file_ && stream_;) {
    const ssize_t count = pread(file_.number(), chunk.data(), chunk.size(), sent);
    if (count < 0) throw write_error(path_);
    if (count == 0) break;
    stream_->write({chunk.data(), static_cast<std::size_t>(count)});
    sent += count;
  }
}

void OutputFile::commit(Ending ending) {
  if (stream_) return send_held();
  if (std::exchange(kept_, true)) return;  // whatever happens now, the work is kept
  check();
  if (take_own_name(ending)) return;
  std::optional<fs::path> chosen;
  if (errno == EEXIST && draft_ == Draft::kUsable) {
    chosen = working_path_;
  } else if (errno == EEXIST) {
    chosen =
        take_free_name(final_path_, [&](const fs::path& name) { return take_name(working_path_, name); });
  }
  if (!chosen)
    throw Error(fmt::format("{}; the work is kept in {}", write_error(path_).what(), working_path_.string()));
  print_message(fmt::format("{} was left as it is; the new file is {}", path_.string(), chosen->string()));
  path_ = *chosen;
}

void OutputFile::commit_exactly() {
  if (stream_) return send_held();
  check();
  kept_ = take_own_name(Ending::kComplete);
  if (kept_) return;
  if (errno == EEXIST) throw file_error(path_, "has appeared or changed meanwhile, and is left as it is");
  throw write_error(path_);
}

void write_whole(const fs::path& path, std::string_view bytes, FileSet replaceable) {
  OutputFile file(path, std::move(replaceable));
  file.write(bytes);
  file.commit_exactly();
}

}  // namespace sandreel
