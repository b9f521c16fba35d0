#include <cstdlib>
#include <exception>
#include <iostream>
#include <new>

#include "app/commands.hpp"
#include "film/options.hpp"
#include "libav/handles.hpp"
#include "params/preset.hpp"
#include "platform/link_text.hpp"
#include "platform/output_file.hpp"
#include "platform/quitting.hpp"
#include "platform/system.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "viewer/viewer.hpp"

namespace sandreel {
namespace {

constexpr int kUsageStatus = 2;

void run(const Options& options) {
  silence_libav();
  std::cerr.setstate(std::ios::failbit);  // only RtMidi writes to it, and before it can be given a handler
  catch_interrupts();
  if (const auto* playing = std::get_if<PlayOptions>(&options)) return play(*playing);
  if (const auto* rendering = std::get_if<RenderOptions>(&options)) return render(*rendering);
  if (const auto* timing = std::get_if<BenchOptions>(&options)) return bench(*timing);
  write_whole("-", format_preset(std::get<Params>(options)));
}

}  // namespace
}  // namespace sandreel

int main(int argc, char** argv) {
  using namespace sandreel;
  prepare_process();
  try {
    if (const std::optional<Options> options = parse_options(argc, argv)) run(*options);
    return EXIT_SUCCESS;
  } catch (const UsageError& problem) {
    report_failure(without_secrets_in(problem.what()));
    return kUsageStatus;
  } catch (const std::bad_alloc&) {
    report_failure("out of memory; try fewer particles or a smaller size");
  } catch (const std::exception& problem) {
    report_failure(without_secrets_in(problem.what()));
  }
  return EXIT_FAILURE;
}
