#include "platform/system.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string_view>
#include <tuple>
#include <vector>

#include "platform/windows/win32.hpp"
#include "support/messages.hpp"
// They need Windows' own header.
#include <mmsystem.h>
#include <winternl.h>

// A laptop with two GPUs looks for these, and then gives the program its faster one.
extern "C" {
// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage)
__declspec(dllexport) DWORD NvOptimusEnablement = 1;
__declspec(dllexport) DWORD AmdPowerXpressRequestHighPerformance = 1;
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)
}

namespace sandreel {
namespace {

std::atomic<bool (*)()> interrupt_handler;

BOOL WINAPI on_console_event(DWORD event) {
  if (!interrupt_handler.load()()) return FALSE;
  // After any other, Windows ends the process when this returns, or else in five seconds.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

bool has_stream(DWORD which) { return GetFileType(GetStdHandle(which)) != FILE_TYPE_UNKNOWN; }

/// sandreel.exe has no console of its own, so it takes its caller's for whatever is not redirected.
void use_console() {
  const std::array streams{std::tuple{STD_OUTPUT_HANDLE, stdout, has_stream(STD_OUTPUT_HANDLE)},
                           std::tuple{STD_ERROR_HANDLE, stderr, has_stream(STD_ERROR_HANDLE)}};
  const bool attached = AttachConsole(ATTACH_PARENT_PROCESS) != FALSE;
  for (const auto& [which, stream, redirected] : streams) {
    if (attached && !redirected) (void)std::freopen("CONOUT$", "r+", stream);
    _setmode(_fileno(stream), _O_BINARY);
    if (DWORD mode = 0; GetConsoleMode(GetStdHandle(which), &mode) != FALSE)
      SetConsoleMode(GetStdHandle(which), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  (void)std::setvbuf(stderr, nullptr, _IONBF, 0);  // as it is only on a console
  static const UINT code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  (void)std::atexit([] { SetConsoleOutputCP(code_page); });
}

/// The manifest's longPathAware counts only if an administrator has set a key in the registry. This sets the
/// flag that the two would, as Go's runtime does, and so it holds for every library too.
void allow_long_paths() {
  constexpr unsigned kIsLongPathAware = 0x80;
  PROCESS_BASIC_INFORMATION process{};
  if (NtQueryInformationProcess(GetCurrentProcess(), ProcessBasicInformation, &process, sizeof process,
                                nullptr) == 0)
    process.PebBaseAddress->Reserved2[0] |= kIsLongPathAware;
}

/// Short waits would last 16 ms, and on Windows 11 they still would while the window is hidden.
void sharpen_timers() {
  PROCESS_POWER_THROTTLING_STATE throttling{PROCESS_POWER_THROTTLING_CURRENT_VERSION,
                                            PROCESS_POWER_THROTTLING_IGNORE_TIMER_RESOLUTION, 0};
  SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, &throttling, sizeof throttling);
  timeBeginPeriod(1);
}

/// So that yt-dlp and ffmpeg are found beside sandreel, also by each other.
void search_own_folder() {
  std::vector<wchar_t> program(UNICODE_STRING_MAX_CHARS);
  GetModuleFileNameW(nullptr, program.data(), UNICODE_STRING_MAX_CHARS);
  const wchar_t* others = _wgetenv(L"PATH");
  const std::wstring folders = std::filesystem::path(program.data()).parent_path().native() + L';' +
                               (others != nullptr ? others : L"");
  _wputenv_s(L"PATH", folders.c_str());
}

}  // namespace

void prepare_process() {
  use_console();
  allow_long_paths();
  search_own_folder();
  sharpen_timers();
  SetErrorMode(SEM_FAILCRITICALERRORS);  // or an empty drive would bring up a box
  if (_wgetenv(L"ALSOFT_LOGLEVEL") == nullptr) _wputenv_s(L"ALSOFT_LOGLEVEL", L"0");
}

void on_interrupts(bool (*interrupted)()) {
  interrupt_handler = interrupted;
  SetConsoleCtrlHandler(on_console_event, TRUE);
}

void report_failure(const std::string& text) {
  static std::once_flag once;  // a second caller waits for the box too
  std::call_once(once, [&] {
    print_message(text);
    if (!has_stream(STD_ERROR_HANDLE))
      MessageBoxW(nullptr, to_utf16(text).c_str(), L"sandreel", MB_ICONERROR);
  });
}

bool stderr_is_terminal() {
  return status_of(HandleToLong(GetStdHandle(STD_ERROR_HANDLE))).kind == FileKind::kTerminal;
}

std::string for_shell(const std::string& word) {
  const std::wstring letters = to_utf16(word);
  const auto plain = [](wchar_t letter) {
    return letter < 0x80 &&
           (iswalnum(letter) != 0 || std::wstring_view(L"-_./\\=:+").find(letter) != std::wstring::npos);
  };
  if (std::ranges::all_of(letters, plain)) return word;
  // Where double quotes will do, the command also suits cmd.
  if (letters.find_first_of(L"$`%!\"“”„\r\n") == std::wstring::npos && !letters.ends_with(L'\\'))
    return '"' + word + '"';
  std::wstring quoted = L"'";
  for (const wchar_t letter : letters)
    quoted.append(std::wstring_view(L"'‘’‚‛").find(letter) == std::wstring::npos ? 1 : 2, letter);
  return to_utf8((quoted + L'\'').c_str());
}

void lower_thread_priority() { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST); }

unsigned dropped_datagrams(int /*socket*/) { return 0; }

const char* const kHomeVariable = "USERPROFILE";
const char* const kSettingsVariable = "APPDATA";

std::filesystem::path scratch_place() {
  std::array<wchar_t, MAX_PATH + 1> folder{};
  GetTempPathW(MAX_PATH + 1, folder.data());
  return folder.data();
}

}  // namespace sandreel
