#pragma once
// What the process has of the system: its terminal, the user's folders, and signals.
#include <filesystem>
#include <optional>
#include <string>

namespace sandreel {

/// Readies the standard streams and the heap, and keeps the sound libraries' errors off the terminal. Call it
/// before anything is printed, or any thread is started.
void prepare_process();

/// From now on `interrupted` is called for Ctrl-C, a request to end, or a terminal that closes. If it returns
/// false, the process ends at once. A closed pipe, or a limit on file size, becomes a write error.
void on_interrupts(bool (*interrupted)());

/// Tells why the program ends: on standard error, or in a box if a double click has left it without one.
void report_failure(const std::string& text);

bool stderr_is_terminal();

/// As one word of a command that the user pastes into a shell: PowerShell on Windows.
std::string for_shell(const std::string& word);

/// Applies to the calling thread, and on Linux to the threads that it starts afterwards.
void lower_thread_priority();

/// The datagrams that a socket has had no room for. Only Linux tells.
unsigned dropped_datagrams(int socket);

/// The environment variables that name the user's home, and the folder for settings.
extern const char* const kHomeVariable;
extern const char* const kSettingsVariable;

/// For large temporary files.
std::filesystem::path scratch_place();

}  // namespace sandreel
