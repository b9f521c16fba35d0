#include "platform/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <string>

#include "platform/cameras.hpp"
#include "platform/file_names.hpp"
#include "platform/windows/win32.hpp"
#include "support/owned.hpp"
// They need Windows' own header.
#include <shlwapi.h>
#include <winioctl.h>

namespace sandreel {
namespace {

namespace fs = std::filesystem;

/// As on Linux, an open file may be read, renamed and removed by others.
Descriptor open_shared(const fs::path& path, DWORD access, DWORD creation = OPEN_EXISTING,
                       DWORD flags = FILE_FLAG_BACKUP_SEMANTICS, void* security = nullptr) {
  SECURITY_ATTRIBUTES attributes{sizeof attributes, security, FALSE};
  Descriptor file(
      HandleToLong(CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                               &attributes, creation, flags, nullptr)));
  succeeded(file ? TRUE : FALSE);
  return file;
}

/// By the name alone, as opening a pipe would take its one connection. NUL and CON are devices too.
std::optional<FileKind> kind_of_device(const fs::path& path) {
  const std::wstring whole = whole_path(path).native();
  if (!whole.starts_with(LR"(\\.\)")) return std::nullopt;
  return _wcsnicmp(whole.c_str(), LR"(\\.\pipe\)", 9) == 0 ? FileKind::kPipe : FileKind::kDevice;
}

OVERLAPPED position_at(std::int64_t offset) {
  OVERLAPPED position{};
  position.Offset = static_cast<DWORD>(offset);
  position.OffsetHigh = static_cast<DWORD>(static_cast<std::uint64_t>(offset) >> 32U);
  return position;
}

std::int64_t joined(std::uint64_t high, DWORD low) { return static_cast<std::int64_t>(high << 32U | low); }

/// "a:b" would be a hidden stream of the file "a".
bool is_plain_name(const fs::path& path) {
  errno = EILSEQ;
  return path.filename().native().find(L':') == std::wstring::npos;
}

/// A virus scanner or the indexer may hold a new file for a moment.
bool move_file(const fs::path& from, const fs::path& to, DWORD flags = 0) {
  constexpr int kMaxTries = 30;
  for (int tries = 1; !succeeded(MoveFileExW(from.c_str(), to.c_str(), flags)); ++tries) {
    if (errno != EBUSY || tries == kMaxTries) return false;
    Sleep(10);
  }
  return true;
}

/// Windows' last error then says why there are no more. A name that is no Unicode is left out.
std::vector<fs::path> find_files(fs::path pattern) {
  std::vector<fs::path> paths;
  WIN32_FIND_DATAW entry{};
  HANDLE search = FindFirstFileW(pattern.c_str(), &entry);
  if (search == INVALID_HANDLE_VALUE) return paths;
  do {
    const std::wstring_view name = entry.cFileName;
    if (name != L"." && name != L".." && to_utf16(to_utf8(entry.cFileName)) == name)
      paths.push_back(pattern.replace_filename(name));
  } while (FindNextFileW(search, &entry) != FALSE);
  const DWORD end = GetLastError();
  FindClose(search);
  SetLastError(end);
  return paths;
}

std::string random_name() { return fmt::format("sandreel-{:08x}", std::random_device()()); }

}  // namespace

bool succeeded(BOOL result) {
  if (result != FALSE) return true;
  switch (const DWORD code = GetLastError()) {
    case ERROR_BROKEN_PIPE:
    case ERROR_PIPE_NOT_CONNECTED:
    case ERROR_NO_DATA: errno = EPIPE; break;
    case ERROR_INVALID_NAME: errno = EILSEQ; break;
    case ERROR_LOCK_VIOLATION:
    case ERROR_SHARING_VIOLATION: errno = EBUSY; break;
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: errno = ENOENT; break;
    default:
      const std::error_condition cause =
          std::system_category().default_error_condition(static_cast<int>(code));
      errno = cause.category() == std::generic_category() ? cause.value() : EIO;
  }
  return false;
}

Descriptor Descriptor::copy_of(int number) {
  HANDLE copy = nullptr;
  errno = EBADF;
  return number > 0 && succeeded(DuplicateHandle(GetCurrentProcess(), handle_of(number), GetCurrentProcess(),
                                                 &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
             ? Descriptor(HandleToLong(copy))
             : Descriptor();
}

bool Descriptor::close() { return succeeded(CloseHandle(handle_of(std::exchange(number_, -1)))); }

int standard_input() { return HandleToLong(GetStdHandle(STD_INPUT_HANDLE)); }
int standard_output() { return HandleToLong(GetStdHandle(STD_OUTPUT_HANDLE)); }

FileStatus status_of(const fs::path& path) {
  if (const std::optional<FileKind> kind = kind_of_device(path)) return {*kind};
  const Descriptor file = open_shared(path, FILE_READ_ATTRIBUTES);
  return file ? status_of(file.number()) : FileStatus{};
}

FileStatus status_of(int descriptor) {
  HANDLE handle = handle_of(descriptor);
  if (DWORD mode = 0; GetConsoleMode(handle, &mode) != FALSE) return {FileKind::kTerminal};
  const DWORD type = GetFileType(handle);
  if (type == FILE_TYPE_PIPE) return {FileKind::kPipe};
  if (type == FILE_TYPE_CHAR) return {FileKind::kDevice};
  BY_HANDLE_FILE_INFORMATION file{};
  if (!succeeded(GetFileInformationByHandle(handle, &file))) return {};
  return {(file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileKind::kFolder : FileKind::kRegular,
          file.dwVolumeSerialNumber,
          static_cast<std::uint64_t>(joined(file.nFileIndexHigh, file.nFileIndexLow)),
          joined(file.nFileSizeHigh, file.nFileSizeLow),
          joined(file.ftLastWriteTime.dwHighDateTime, file.ftLastWriteTime.dwLowDateTime)};
}

Descriptor open_to_read(const fs::path& path) { return open_shared(path, GENERIC_READ); }

Descriptor open_stream_to_write(const fs::path& path) {
  Descriptor stream = open_shared(path, GENERIC_WRITE, OPEN_EXISTING, 0);
  // It is the reader who makes a pipe.
  if (!stream && (errno == ENOENT || errno == EBUSY) && kind_of_device(path) == FileKind::kPipe)
    errno = ENXIO;
  return stream;
}

Descriptor create_file(const fs::path& path, const fs::path& like) {
  std::vector<char> security(1U << 17U);  // a list of rights has at most 64 kB
  DWORD size = 0;
  const bool known =
      !like.empty() && GetFileSecurityW(like.c_str(), DACL_SECURITY_INFORMATION, security.data(),
                                        static_cast<DWORD>(security.size()), &size) != FALSE;
  if (!is_plain_name(path)) return Descriptor();
  Descriptor file =
      open_shared(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, 0, known ? security.data() : nullptr);
  // So it is called for a folder, and for a file that is deleted but still open.
  if (!file && errno == EACCES) errno = status_of(path).kind == FileKind::kNone ? EACCES : EEXIST;
  return file;
}

// The folder for temporary files is the user's own.
Descriptor create_private_file(const fs::path& path) { return create_file(path); }

Descriptor create_nameless_file(const fs::path& folder) {
  Descriptor file = open_shared(folder / random_name(), GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                FILE_FLAG_DELETE_ON_CLOSE);
  DWORD size = 0;
  if (file) DeviceIoControl(handle_of(file), FSCTL_SET_SPARSE, nullptr, 0, nullptr, 0, &size, nullptr);
  return file;
}

std::int64_t read_at(const Descriptor& file, std::int64_t offset, std::span<char> into) {
  OVERLAPPED position = position_at(offset);
  DWORD count = 0;
  if (succeeded(ReadFile(handle_of(file), into.data(), static_cast<DWORD>(into.size()), &count, &position)))
    return count;
  return GetLastError() == ERROR_HANDLE_EOF ? 0 : -1;
}

std::int64_t write_at(const Descriptor& file, std::int64_t offset, std::span<const char> bytes) {
  OVERLAPPED position = position_at(offset);
  DWORD count = 0;
  errno = ENOSPC;  // if only a part is written
  succeeded(WriteFile(handle_of(file), bytes.data(), static_cast<DWORD>(bytes.size()), &count, &position));
  return count;
}

bool resize(const Descriptor& file, std::int64_t size) {
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = size;
  return succeeded(SetFileInformationByHandle(handle_of(file), FileEndOfFileInfo, &end, sizeof end));
}

bool flush_to_disk(const Descriptor& file) { return succeeded(FlushFileBuffers(handle_of(file))); }

bool rename_to_free_name(const fs::path& from, const fs::path& to) {
  return is_plain_name(to) && move_file(from, to);
}

bool rename_over(const fs::path& from, const fs::path& to,
                 const std::function<bool(const fs::path&)>& replaceable) {
  // Of several processes that may replace a file, one does and the others then see that.
  constexpr DWORD kLongestWait = 300;  // ms
  const Owned<void, CloseHandle> lock(CreateMutexW(nullptr, FALSE, L"sandreel replaces a file"));
  WaitForSingleObject(lock.get(), kLongestWait);
  const Owned<void, ReleaseMutex> turn(lock.get());
  if (!replaceable(to)) return rename_to_free_name(from, to);
  if (move_file(from, to, MOVEFILE_REPLACE_EXISTING)) return true;
  // A file that is open or read-only cannot be replaced, but it may be moved aside.
  const fs::path aside = to.parent_path() / (random_name() + ".old");
  if (errno != EACCES || !move_file(to, aside)) return false;
  if (!move_file(from, to)) {
    const int cause = errno;
    take_free_name(to, [&](const fs::path& name) { return move_file(aside, name); });
    errno = cause;
    return false;
  }
  SetFileAttributesW(aside.c_str(), FILE_ATTRIBUTE_NORMAL);
  DeleteFileW(aside.c_str());
  return true;
}

LinkTarget follow_links(const fs::path& path) {
  if (path == "-") return {path, standard_output()};
  const DWORD attributes = kind_of_device(path) ? 0 : GetFileAttributesW(path.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0)
    return {path, std::nullopt};
  std::vector<wchar_t> target(UNICODE_STRING_MAX_CHARS);
  if (GetFinalPathNameByHandleW(handle_of(open_shared(path, 0)), target.data(), UNICODE_STRING_MAX_CHARS,
                                0) == 0)
    return {path, std::nullopt};
  return {plain_name(to_utf8(target.data())), std::nullopt};
}

fs::path whole_path(const fs::path& path) {
  std::wstring whole(GetFullPathNameW(path.c_str(), 0, nullptr, nullptr), L'\0');
  whole.resize(GetFullPathNameW(path.c_str(), static_cast<DWORD>(whole.size()), whole.data(), nullptr));
  return whole.empty() || is_camera(path) ? path : fs::path(whole);
}

fs::path tidy_path(const fs::path& path) { return whole_path(path); }

std::vector<fs::path> names_matching(const fs::path& word) {
  std::vector<fs::path> names;
  // A link has a colon past the place of a drive's.
  if (word.native().find(L':', 2) == std::wstring::npos &&
      word.filename().native().find_first_of(L"*?") != std::wstring::npos)
    names = find_files(word);
  std::ranges::sort(names, sorts_before);
  return names.empty() ? std::vector{word} : names;
}

std::string plain_name(const std::string& name) {
  if (name.starts_with(R"(\\?\UNC\)")) return '\\' + name.substr(7);
  return name.starts_with(R"(\\?\)") && name.find(':') == 5 ? name.substr(4) : name;
}

bool can_write_in(const fs::path& folder) { return static_cast<bool>(open_shared(folder, FILE_ADD_FILE)); }

// MinGW's remove_all tries for ever if a file cannot be removed.
void remove_folder(const fs::path& folder) {  // NOLINT(misc-no-recursion)
  if ((GetFileAttributesW(folder.c_str()) & FILE_ATTRIBUTE_REPARSE_POINT) == 0) {
    for (const fs::path& path : find_files(folder / "*")) {
      if (DeleteFileW(path.c_str()) == FALSE) remove_folder(path);
    }
  }
  RemoveDirectoryW(folder.c_str());
}

// MinGW's directory_iterator takes no more than 260 characters.
std::vector<fs::path> list_folder(const fs::path& folder, std::error_code& problem) {
  std::vector<fs::path> paths = find_files(folder / "*");
  const DWORD end = GetLastError();
  problem.clear();
  if (!succeeded(end == ERROR_NO_MORE_FILES || end == ERROR_FILE_NOT_FOUND ? TRUE : FALSE))
    problem.assign(errno, std::generic_category());
  return paths;
}

bool same_name(const fs::path& one, const fs::path& other) {
  return CompareStringOrdinal(one.c_str(), -1, other.c_str(), -1, TRUE) == CSTR_EQUAL;
}

bool sorts_before(const fs::path& one, const fs::path& other) {
  const int order = StrCmpLogicalW(one.c_str(), other.c_str());
  return order != 0 ? order < 0 : one < other;
}

}  // namespace sandreel
