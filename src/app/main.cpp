#include <cstdlib>
#include <exception>
#include <new>

#include "app/bench.hpp"
#include "app/command_line.hpp"
#include "app/render.hpp"
#include "job/interrupt.hpp"
#include "job/options.hpp"
#include "libav/handles.hpp"
#include "media/sound_libraries.hpp"
#include "output/output_file.hpp"
#include "params/preset.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "viewer/viewer.hpp"

namespace sandreel {
namespace {

constexpr int kWrongCall = 2;

void run(const Options& options) {
  silence_libav();
  silence_sound_libraries();
  catch_interrupts();
  switch (options.mode) {
    case Mode::kPlay: play(options); break;
    case Mode::kRender: render(options); break;
    case Mode::kBench: bench(options); break;
    case Mode::kParams: {
      OutputFile out("-");
      out.write(format_preset(options.params));
      out.commit();
      break;
    }
  }
}

}  // namespace
}  // namespace sandreel

int main(int argc, char** argv) {
  using namespace sandreel;
  try {
    if (const std::optional<Options> options = parse_options(argc, argv)) run(*options);
    return EXIT_SUCCESS;
  } catch (const UsageError& problem) {
    tell_user(problem.what());
    return kWrongCall;
  } catch (const std::bad_alloc&) {
    tell_user("out of memory; try fewer particles or a smaller size");
  } catch (const std::exception& problem) {
    tell_user(problem.what());
  }
  return EXIT_FAILURE;
}
