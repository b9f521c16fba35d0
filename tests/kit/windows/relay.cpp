// Stands in for a Windows program, by running Linux's of the same name.
#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <iterator>

#include "kit/process.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace sandreel::test;
  for (FILE* stream : {stdin, stdout}) _setmode(_fileno(stream), _O_BINARY);
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  if (const char* settings = std::getenv("XDG_CONFIG_HOME")) set_variable("XDG_CONFIG_HOME", settings);
  const Folder folder;
  write_file(folder / "input", {std::istreambuf_iterator(std::cin), {}});
  const std::string name = std::filesystem::path(argv[0]).stem().string();
  const Outcome outcome =
      run(Words{"sh", "-c", R"(exec "$@" <"$0")", folder / "input", name} + Words(argv + 1, argv + argc));
  std::cerr << outcome.err;
  std::cout << outcome.out;
  return outcome.status;
}
