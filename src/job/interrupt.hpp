#pragma once

namespace sandreel {

/// From now on the first Ctrl-C, SIGTERM or SIGHUP only asks the program to finish its files and stop; a
/// second ends it. A closed pipe, or a limit on file size, becomes a write error.
void catch_interrupts();

bool interrupted();

}  // namespace sandreel
