#pragma once

namespace sandreel {

/// From now on Ctrl-C, SIGTERM or SIGHUP only asks the program to finish its files and stop; another, two
/// seconds later, ends it. A closed pipe, or a limit on file size, becomes a write error.
void catch_interrupts();

bool interrupted();

}  // namespace sandreel
