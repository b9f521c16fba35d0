#pragma once

namespace sandreel {

/// From now on the first Ctrl-C or SIGTERM only asks the program to finish its files and stop; a second
/// ends it. A closed pipe becomes a write error.
void catch_interrupts();

bool interrupted();

}  // namespace sandreel
