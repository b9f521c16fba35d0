#include "platform/memory.hpp"

#include "platform/windows/win32.hpp"

namespace sandreel {

double physical_memory() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return static_cast<double>(status.ullTotalPhys);
}

}  // namespace sandreel
