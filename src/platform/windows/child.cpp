#include "platform/child.hpp"

#include <array>
#include <cerrno>
#include <cstdlib>
#include <tuple>
#include <type_traits>

#include "platform/windows/win32.hpp"
#include "support/error.hpp"
#include "support/owned.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

/// Never one in the working folder, nor a batch file, whose words a shell would read. Empty if there is none.
std::wstring find_program(const std::string& name) {
  const wchar_t* folders = _wgetenv(L"PATH");
  std::vector<wchar_t> found(UNICODE_STRING_MAX_CHARS);
  if (folders != nullptr)
    SearchPathW(folders, to_utf16(name).c_str(), L".exe", UNICODE_STRING_MAX_CHARS, found.data(), nullptr);
  return found.data();
}

/// A program splits its own line, by the C library's rule: backslashes count double, but only before a quote.
std::wstring command_line(const std::vector<std::string>& command) {
  std::string line;
  for (const std::string& word : command) {
    line += line.empty() ? "\"" : " \"";
    std::size_t backslashes = 0;
    for (const char letter : word) {
      if (letter == '"') line.append(backslashes + 1, '\\');
      backslashes = letter == '\\' ? backslashes + 1 : 0;
      line += letter;
    }
    line.append(backslashes, '\\') += '"';
  }
  return to_utf16(line);
}

}  // namespace

/// All that is in the job ends with its handle, even if sandreel is killed.
struct Child::Process {
  Owned<void, CloseHandle> job{CreateJobObjectW(nullptr, nullptr)};
  Owned<void, CloseHandle> handle;
};

Child::Child(const std::vector<std::string>& command, const std::filesystem::path& folder,
             const Descriptor& input, const Descriptor& errors)
    : process_(std::make_unique<Process>()) {
  const auto check = [&](BOOL result) {
    if (!succeeded(result)) throw file_error(command.at(0), system_error_text(errno));
  };
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  check(SetInformationJobObject(process_->job.get(), JobObjectExtendedLimitInformation, &limits,
                                sizeof limits));

  std::array<HANDLE, 2> ends{};
  check(CreatePipe(ends.data(), &ends[1], nullptr, 1U << 20U));
  output_ = Descriptor(HandleToLong(ends[0]));
  const std::array given{Descriptor::copy_of(input.number()), Descriptor(HandleToLong(ends[1])),
                         Descriptor::copy_of(errors.number())};
  check(SetFilePointerEx(handle_of(input), {}, nullptr, FILE_BEGIN));  // which writing has moved
  std::array handles{handle_of(given[0]), handle_of(given[1]), handle_of(given[2])};
  for (HANDLE handle : handles) check(SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT));

  // Without the list, it would also inherit the pipe of a child that another thread is starting.
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> room(size);
  STARTUPINFOEXW start{};
  start.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(room.data());
  check(InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size));
  const Owned<std::remove_pointer_t<LPPROC_THREAD_ATTRIBUTE_LIST>, DeleteProcThreadAttributeList> list(
      start.lpAttributeList);
  check(UpdateProcThreadAttribute(list.get(), 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  static_cast<void*>(handles.data()), sizeof handles, nullptr, nullptr));
  start.StartupInfo.cb = sizeof start;
  start.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  std::tie(start.StartupInfo.hStdInput, start.StartupInfo.hStdOutput, start.StartupInfo.hStdError) =
      std::tuple_cat(handles);

  PROCESS_INFORMATION started{};
  check(CreateProcessW(find_program(command.at(0)).c_str(), command_line(command).data(), nullptr, nullptr,
                       TRUE, CREATE_SUSPENDED | CREATE_NO_WINDOW | EXTENDED_STARTUPINFO_PRESENT, nullptr,
                       folder.c_str(), &start.StartupInfo, &started));
  process_->handle.reset(started.hProcess);
  const Owned<void, CloseHandle> thread(started.hThread);
  AssignProcessToJobObject(process_->job.get(), started.hProcess);
  ResumeThread(thread.get());
}

// Its folder cannot be removed while it runs there.
Child::~Child() {
  constexpr DWORD kLongestWait = 300;  // ms
  TerminateJobObject(process_->job.get(), EXIT_FAILURE);
  WaitForSingleObject(process_->handle.get(), kLongestWait);
}

bool is_installed(const std::string& program) { return !find_program(program).empty(); }

}  // namespace sandreel
