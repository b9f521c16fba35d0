#pragma once
// Once the user asks to quit, the program has two seconds to finish its files and end.
#include <string>

namespace sandreel {

/// From now on Ctrl-C, SIGTERM or SIGHUP only asks the program to quit; another, two seconds later, ends it.
/// A closed pipe, or a limit on file size, becomes a write error.
void catch_interrupts();

/// The same as a first signal.
void request_quit();

bool quit_requested();

/// Whether the time for finishing is running out, so that whatever is slow or optional must be given up.
bool quit_overdue();

/// Ends the process soon, unless it ends by itself first. For when the files are finished, since a library
/// may wait for ever on a device as it closes. A `failure` is printed, and gives status 1.
void exit_soon(std::string failure);

}  // namespace sandreel
