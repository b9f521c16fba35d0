// Times the simulation of a film, with no drawing: film_steps FILM PRESET GRAINS START SECONDS THREADS
// It prints JSON. On one thread it also traces the share of a step that more cores cannot shorten.
#include <fmt/format.h>

#include <exception>
#include <string>
#include <vector>

#include "engine/offline.hpp"
#include "media/decoded_source.hpp"
#include "media/open.hpp"
#include "store/presets.hpp"
#include "support/parallel.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

void time_steps(const std::vector<std::string>& words) {
  Params params = open_preset(words.at(1));
  params.particles = std::stoi(words.at(2));
  const double start = std::stod(words.at(3));
  const double length = std::stod(words.at(4));
  const int threads = std::stoi(words.at(5));
  const ThreadLimit limit(threads);
  const Video video = open_requested({.name = words.at(0), .mirror = false}, [] { return false; });
  DecodedSource source(video, analysis_size(video, analysis_rows(params, video.aspect)), start);
  OfflineRun run(source, make_cpu_solver(1), params, start);
  run.at(run.start());

  double seconds = 0;
  double serial = 0;
  int steps = 0;
  for (; steps * video.rate.interval() < length; ++steps) {
    const double time = run.start() + (steps + 1) * video.rate.interval();
    source.frames_at(0, time + 1);  // the player decodes ahead too, on a thread of its own
    if (source.ended_by(time)) break;
    const double began = wall_time();
    if (threads == 1) {
      serial += trace_serial_seconds([&] { run.at(time); });
    } else {
      run.at(time);
    }
    seconds += wall_time() - began;
  }
  fmt::print(R"({{"steps": {}, "seconds": {:.4f}, "serial_seconds": {:.4f}}})"
             "\n",
             steps, seconds, serial);
}

}  // namespace
}  // namespace sandreel

int main(int count, char** words) {
  try {
    sandreel::time_steps({words + 1, words + count});
  } catch (const std::exception& problem) {
    fmt::print(stderr, "film_steps FILM PRESET GRAINS START SECONDS THREADS: {}\n", problem.what());
    return 1;
  }
}
