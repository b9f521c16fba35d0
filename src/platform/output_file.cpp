#include "platform/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cassert>
#include <cerrno>
#include <cstdio>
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
    if (draft == Draft::kHeld) create(part_name(fs::temp_directory_path() / "sandreel"), create_private_file);
    return;
  }
  final_path_ = follow_links(path_).path;
  const fs::path replaced = replaceable_.holds(final_path_) ? final_path_ : "";
  create(draft == Draft::kUsable ? final_path_ : part_name(final_path_),
         [&](const fs::path& name) { return create_file(name, replaced); });
}

void OutputFile::create(const fs::path& wanted, const std::function<Descriptor(const fs::path&)>& make) {
  const std::optional<fs::path> taken =
      take_free_name(wanted, [&](const fs::path& name) { return static_cast<bool>(file_ = make(name)); });
  if (!taken) throw write_error(stream_ ? wanted : path_);
  working_path_ = *taken;
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (!kept_ && in_place()) fs::remove(working_path_, ignored);
}

// Wine does not tell the disk of an open file that has been renamed.
bool OutputFile::in_place() const {
  std::error_code ignored;
  const FileStatus named = status_of(working_path_);
  return file_ && named.kind == FileKind::kRegular && named.number == status_of(file_.number()).number &&
         !fs::is_symlink(working_path_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  assert(!kept_);
  if (stream_ && !file_) return stream_->write(bytes);
  const std::int64_t count = write_at(file_, position_, bytes);
  position_ += count;
  if (count < std::ssize(bytes)) throw write_error(path_);
}

std::int64_t OutputFile::seek(std::int64_t offset, int whence) {
  assert(seekable());
  if (whence != SEEK_SET) offset += whence == SEEK_END ? status_of(file_.number()).size : position_;
  return position_ = offset;
}

void OutputFile::cut_to(std::int64_t size) {
  if (file_) resize(file_, size);  // or else a torn end stays
}

void OutputFile::rewrite(const std::function<void(OutputFile&)>& fill) {
  assert(seekable());
  FileSet own;
  own.add(working_path_);
  OutputFile next(working_path_, own);
  fill(next);
  next.commit_exactly();
  file_ = std::move(next.file_);
  position_ = next.position_;
}

void OutputFile::check() const {
  if (!file_) return;
  // A network disk may report a failure only when a descriptor is closed.
  if (!Descriptor::copy_of(file_.number()).close()) throw write_error(path_);
  if (!in_place()) throw file_error(working_path_, "was moved or deleted while it was being written");
}

bool OutputFile::take_own_name(Ending ending) const {
  assert(file_.number() >= 0);
  if (working_path_ == final_path_) return true;
  if (ending == Ending::kEarly) return take_name(working_path_, final_path_);
  // Without this, a power cut could leave an empty file in place of the old one.
  if (replaceable_.holds(final_path_) && !flush_to_disk(file_)) return false;
  return take_name(working_path_, final_path_, replaceable_);
}

void OutputFile::send_held() {
  std::string chunk(1U << 16U, '\0');
  for (std::int64_t sent = 0; file_ && stream_;) {
    const std::int64_t count = read_at(file_, sent, chunk);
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
  const bool taken = errno == EEXIST || errno == EBUSY;
  if (taken && draft_ == Draft::kUsable) {
    chosen = working_path_;
  } else if (taken) {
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
